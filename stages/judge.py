"""Has a model fill in a study's rubric through the generate flow. It is no DVC stage: a study is made by hand."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.evaluation.study.folder import study_folder
from commitwright.evaluation.study.judge import judge
from commitwright.models.base import Backend, Reply, Request
from flows.generate import NamedModel, backend_of, in_shards
from flows.project.params import load
from flows.project.run import command


class OmittingBackend:
    """The judge has a temperature and a token limit of its own. This omits those that are null in params.yaml."""

    def __init__(self, backend: Backend, omitted: Sequence[str]) -> None:
        self._backend = backend
        self._nulls: dict[str, Any] = dict.fromkeys(omitted)
        self.identity, self.formats, self.local = backend.identity, backend.formats, backend.local

    def probe(self) -> str:
        return self._backend.probe()

    def write(self, request: Request) -> Reply:
        return self._backend.write(replace(request, **self._nulls))


def main(*arguments: str) -> None:
    if len(arguments) not in (1, 2):
        raise CommitwrightError("usage: stages/python stages.judge STUDY [MODEL]")
    folder, params = study_folder(arguments[0]), load()
    backend = backend_of(NamedModel(arguments[1] if arguments[1:] else params.writer.model, params.runtime))
    threads = 1 if backend.local else params.runtime.concurrency
    map_questions = partial(in_shards, f"{folder.path.name}, model-labelled", threads=threads, unit="question")
    print(folder.save_judgement(judge(folder.study, OmittingBackend(backend, params.writer.omitted), map_questions)))


if __name__ == "__main__":
    command(main)
