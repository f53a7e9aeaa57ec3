"""Exports a corpus's unanswered requests as a batch file, and imports the answers into the reply cache."""

from pathlib import Path
from typing import Any

import polars as pl

from commitwright.errors import CommitwrightError
from commitwright.store import Store
from commitwright.writers import batch
from commitwright.writers.cache import StoredWriter, Unanswered, keep
from commitwright.writers.endpoint import EndpointWriter
from commitwright.writers.sampling import unhonoured
from flows.generate import open_replies
from stages.generate import case_of, promptings
from stages.params import load
from stages.run import Run, cache_folder, command, run_dvc


def export(path: Path) -> None:
    params = load()
    runs = [Run(name, params) for name in params.selected]
    writers = {
        (run.name, name): run.writer(name) for run in runs for name in run.corpus.systems if params.system(name).prompt
    }
    endpoints = {key: writer for key, writer in writers.items() if isinstance(writer, EndpointWriter)}
    if not endpoints:
        raise CommitwrightError("a batch is for an endpoint's model, and no selected system has one")
    run_dvc("assemble")
    bodies: dict[str, dict[str, Any]] = {}
    for (corpus, name), writer in endpoints.items():
        run, stored = Run(corpus, params), StoredWriter(writer, open_replies(), exact=True)
        if list(forms := promptings(run, name)) != ["chat"]:
            raise CommitwrightError(f"a batch holds only chats: for {run.model(name)}, set writer.rendering to chat")
        for row in pl.read_parquet(run.data(f"cases/{name}.parquet")).filter(pl.col("answer").is_null()).to_dicts():
            try:
                params.system(name).write(case_of(row), forms["chat"](stored))
            except Unanswered as wanted:
                bodies[wanted.key] = writer.batch_body(wanted.request)
    batch.write_requests(bodies, path, _exported())
    print(f"wrote {len(bodies)} requests to {path}")


def import_(path: Path) -> None:
    answers = batch.read_answers(path, _exported())
    keep(open_replies(), answers.replies)
    print(f"imported {len(answers.replies)} answers; {len(answers.failures)} requests had failed and remain unanswered")
    if rejected := [name for names in answers.failures.values() for name in names]:
        raise unhonoured(f"{path}: the model rejected `{rejected[0]}`", rejected[0])


def _exported() -> Store:
    return Store(cache_folder() / "exported.sqlite")


def main(*arguments: str) -> None:
    if len(arguments) != 2 or arguments[0] not in ("export", "import"):
        raise CommitwrightError("usage: stages/python stages.batch export|import FILE")
    (export if arguments[0] == "export" else import_)(Path(arguments[1]))


if __name__ == "__main__":
    command(main)
