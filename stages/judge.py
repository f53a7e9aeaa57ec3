"""Has a model fill in a study's rubric through the generate flow. It is no DVC stage: a study is made by hand."""

from dataclasses import replace
from functools import partial
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.study.folder import named
from commitwright.study.judge import judge
from commitwright.writers.base import Reply, Request, Writer
from flows.generate import Author, in_shards, writer_of
from stages.params import load
from stages.run import command


class _Without:
    """The judge has a temperature and a cap of its own. This leaves out those that are null in params.yaml."""

    def __init__(self, writer: Writer, nulls: dict[str, Any]) -> None:
        self._writer, self._nulls = writer, nulls
        self.identity, self.renderings, self.local = writer.identity, writer.renderings, writer.local

    def probe(self) -> str:
        return self._writer.probe()

    def write(self, request: Request) -> Reply:
        return self._writer.write(replace(request, **self._nulls))


def main(*arguments: str) -> None:
    if len(arguments) not in (1, 2):
        raise CommitwrightError("usage: stages/python stages.judge STUDY [MODEL]")
    folder, params = named(arguments[0]), load()
    writer = writer_of(Author(arguments[1] if arguments[1:] else params.writer.model, params.runtime))
    threads = 1 if writer.local else params.runtime.concurrency
    each = partial(in_shards, f"{folder.path.name}, model-labelled", threads=threads, unit="question")
    nulls = {name: None for name in ("max_tokens", "temperature") if getattr(params.writer, name) is None}
    print(folder.keep_judgement(judge(folder.study, _Without(writer, nulls), each)))


if __name__ == "__main__":
    command(main)
