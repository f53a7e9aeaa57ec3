"""Exports a corpus's unanswered requests as batch files, and imports the answers into the reply cache."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.evaluation.predictions import read_predictions
from commitwright.evaluation.unanswered import TakesBatches
from commitwright.models import batch
from commitwright.models.cache import save_replies
from commitwright.models.sampling import dropped_setting_error
from commitwright.store import Store
from flows.generate import open_replies
from flows.project import editing
from flows.project.backends import backend_named
from flows.project.params import load
from flows.project.run import Run, cache_folder, command, run_dvc
from stages.generate import writers_requests
from stages.grade import judges_requests, studies_for

_USAGE = """usage: stages/python stages.batch export|export-judge FILE_OR_FOLDER [CORPUS...]
       stages/python stages.batch import FILE..."""


def export_writers(path: Path, corpora: Sequence[str]) -> None:
    with selected(corpora) as runs:
        writers = [
            (run, name)
            for run in runs
            for name in run.corpus.systems
            if run.params.system(name).method.template
            and isinstance(backend_named(run.model(name), run.params.runtime), TakesBatches)
        ]
        if not writers:
            raise CommitwrightError("a batch is for an endpoint's model, and no selected system has one")
        run_dvc("assemble")
        _write({f"{run.name}-{name}": writers_requests(run, name) for run, name in writers}, path)


def export_judge(path: Path, corpora: Sequence[str]) -> None:
    with selected(corpora) as runs:
        if not any(run.corpus.judge or (run.corpus.claims and run.corpus.claims.judge) for run in runs):
            raise CommitwrightError("no selected corpus has a `judge` in params.yaml")
        run_dvc("report")
        _write({f"{run.name}-judge-{rubric}": bodies for run in runs for rubric, bodies in _to_judge(run)}, path)


def _to_judge(run: Run) -> Iterator[tuple[str, dict[str, Any]]]:
    if judge := run.corpus.judge:
        yield from ((name, judges_requests(run, judge.model, name, study)) for name, study in studies_for(run).items())
    if (claims := run.corpus.claims) and claims.judge:
        from stages.claims import uncached_ratings

        predictions = read_predictions(run.data("predictions.json"))
        yield claims.paper, uncached_ratings(run, claims, claims.judge, predictions).bodies


def import_answers(path: Path) -> None:
    answers = batch.read_answers(path, _exported())
    save_replies(open_replies(), answers.replies)
    print(f"imported {len(answers.replies)} answers; {len(answers.failures)} requests had failed and remain unanswered")
    if rejected := [name for names in answers.failures.values() for name in names]:
        raise dropped_setting_error(f"{path}: the model rejected `{rejected[0]}`", rejected[0])


@contextmanager
def selected(corpora: Sequence[str]) -> Iterator[list[Run]]:
    """The runs of the corpora named, which DVC takes for the selected ones until the block ends."""
    with editing.sole_editor(), editing.changed({"selected": list(corpora)}) if corpora else nullcontext():
        params = load()
        yield [Run(name, params) for name in params.selected]


def _write(requests: Mapping[str, dict[str, Any]], path: Path) -> None:
    """A folder gets a file for each name that has requests."""
    if path.is_dir():
        files = {path / f"{name}.jsonl": bodies for name, bodies in requests.items() if bodies}
    else:
        files = {path: {key: body for bodies in requests.values() for key, body in bodies.items()}}
    for file, bodies in files.items():
        print(batch.write_requests(bodies, file, _exported()))
    if not files:
        print("every request has been answered")


def _exported() -> Store:
    return Store(cache_folder() / "exported.sqlite")


def main(action: str = "", *arguments: str) -> None:
    exports = {"export": export_writers, "export-judge": export_judge}
    if not arguments or action not in (*exports, "import"):
        raise CommitwrightError(_USAGE)
    if action in exports:
        exports[action](Path(arguments[0]), arguments[1:])
    else:
        for name in arguments:
            import_answers(Path(name))


if __name__ == "__main__":
    command(main)
