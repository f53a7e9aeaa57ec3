"""Exports a corpus's unanswered requests as a batch file, and imports the answers into the reply cache."""

from pathlib import Path
from typing import Any

from commitwright.engine.prompter import Prompter
from commitwright.errors import CommitwrightError
from commitwright.models import batch
from commitwright.models.cache import CacheMiss, CacheOnlyBackend, save_replies
from commitwright.models.endpoint import EndpointBackend
from commitwright.models.sampling import dropped_setting_error
from commitwright.store import Store
from flows.generate import open_replies
from flows.project.backends import backend_named
from flows.project.params import load
from flows.project.run import Run, cache_folder, command, run_dvc
from stages.generate import prompt_settings
from stages.inputs_file import read_queries


def export(path: Path) -> None:
    params = load()
    runs = [Run(name, params) for name in params.selected]
    backends = {
        (run.name, name): backend_named(run.model(name), params.runtime)
        for run in runs
        for name in run.corpus.systems
        if params.system(name).method.template
    }
    endpoints = {key: backend for key, backend in backends.items() if isinstance(backend, EndpointBackend)}
    if not endpoints:
        raise CommitwrightError("a batch is for an endpoint's model, and no selected system has one")
    run_dvc("assemble")
    bodies: dict[str, dict[str, Any]] = {}
    for (corpus, name), backend in endpoints.items():
        run, stored = Run(corpus, params), CacheOnlyBackend(backend, open_replies(), exact=True)
        if list(forms := prompt_settings(run, name)) != ["chat"]:
            raise CommitwrightError(f"a batch holds only chats: for {run.model(name)}, set writer.rendering to chat")
        for query in (query for query in read_queries(run, name) if query.answer is None):
            try:
                params.system(name).method.write(query.inputs, Prompter(stored, forms["chat"]))
            except CacheMiss as wanted:
                bodies[wanted.key] = backend.batch_body(wanted.request)
    batch.write_requests(bodies, path, _exported())
    print(f"wrote {len(bodies)} requests to {path}")


def import_(path: Path) -> None:
    answers = batch.read_answers(path, _exported())
    save_replies(open_replies(), answers.replies)
    print(f"imported {len(answers.replies)} answers; {len(answers.failures)} requests had failed and remain unanswered")
    if rejected := [name for names in answers.failures.values() for name in names]:
        raise dropped_setting_error(f"{path}: the model rejected `{rejected[0]}`", rejected[0])


def _exported() -> Store:
    return Store(cache_folder() / "exported.sqlite")


def main(*arguments: str) -> None:
    if len(arguments) != 2 or arguments[0] not in ("export", "import"):
        raise CommitwrightError("usage: stages/python stages.batch export|import FILE")
    (export if arguments[0] == "export" else import_)(Path(arguments[1]))


if __name__ == "__main__":
    command(main)
