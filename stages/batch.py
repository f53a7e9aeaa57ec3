"""Exports a corpus's unanswered requests as a batch file, and imports the answers into the reply cache."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl

from commitwright.errors import CommitwrightError
from commitwright.writers import batch
from commitwright.writers.base import Reply, Request
from commitwright.writers.cache import CachedWriter, keep
from commitwright.writers.endpoint import EndpointWriter
from stages.generate import case_of, models_of, open_replies
from stages.params import load
from stages.run import Run, command, run_dvc


class _Unanswered(Exception):
    pass


class _Collector(CachedWriter):
    """Answers from the cache, and notes what it would otherwise have had to ask."""

    def __init__(self, writer: EndpointWriter) -> None:
        super().__init__(writer, open_replies())
        self._body = writer.batch_body
        self.bodies: dict[str, dict[str, Any]] = {}

    def _ask(self, key: str, request: Request) -> Reply:
        self.bodies[key] = self._body(request)
        raise _Unanswered


def export(path: Path) -> None:
    params = load()
    runs = [Run(name, params) for name in params.selected]
    writers = {
        (run.name, name): run.writer(name) for run in runs for name in run.corpus.systems if params.system(name).prompt
    }
    collectors = {key: _Collector(writer) for key, writer in writers.items() if isinstance(writer, EndpointWriter)}
    if not collectors:
        raise CommitwrightError("a batch is for an endpoint's model, and no selected system has one")
    run_dvc("assemble")
    bodies: dict[str, dict[str, Any]] = {}
    for (corpus, name), collector in collectors.items():
        run = Run(corpus, params)
        models = models_of(run, name, collector)
        if list(models) != ["chat"]:
            raise CommitwrightError(f"a batch holds only chats: for {run.model(name)}, set writer.rendering to chat")
        model = models["chat"]
        for row in pl.read_parquet(run.data(f"cases/{name}.parquet")).filter(pl.col("answer").is_null()).to_dicts():
            with suppress(_Unanswered):
                params.system(name).write(case_of(row), model())
        bodies |= collector.bodies
    batch.write_requests(bodies, path)
    print(f"wrote {len(bodies)} requests to {path}")


def import_(path: Path) -> None:
    answers = batch.read_answers(path)
    replies = {key: reply for key, reply in answers.items() if reply}
    keep(open_replies(), replies)
    print(f"imported {len(replies)} answers; {len(answers) - len(replies)} requests had failed and remain unanswered")


def main(*arguments: str) -> None:
    if len(arguments) != 2 or arguments[0] not in ("export", "import"):
        raise CommitwrightError("usage: stages/python stages.batch export|import FILE")
    (export if arguments[0] == "export" else import_)(Path(arguments[1]))


if __name__ == "__main__":
    command(main)
