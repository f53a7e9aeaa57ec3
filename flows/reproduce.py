"""Runs `dvc repro` as a flow, lending its Prefect server to the stages. It knows no stage by name."""

import os

from prefect import flow

from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from flows.cluster import server_address
from flows.project import editing, params
from flows.project.run import Run, command, run_dvc
from flows.report import score_tables


@flow(name="reproduce")
def reproduce() -> None:
    # PREFECT__ variables tie a process to this flow run, and each stage has a run of its own.
    env = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT__")}
    env["PREFECT_API_URL"] = server_address()
    run_dvc(env=env)
    settings = params.load()
    for name in settings.selected:
        run = Run(name, settings)
        print(score_tables(run))
        if run.corpus.judge:
            from commitwright.evaluation.study.graded_run import GradedRun, graded_run_text

            print(graded_run_text(documents.read(run.metrics("grades"), GradedRun, "a run's grades")), end="\n\n")
        print(f"The report is {run.data('report.html')}")


@flow(name="reproduce")
def scheduled() -> None:
    with editing.sole_editor():
        reproduce.fn()


@editing.sole_editor()
def main(*corpora: str) -> None:
    settings = params.load()
    if unknown := [name for name in corpora if name not in settings.corpora]:
        raise CommitwrightError(f"unknown corpus '{unknown[0]}'; choose from {', '.join(settings.corpora)}")
    if not corpora or list(corpora) == settings.selected:
        return reproduce()
    with editing.changed({"selected": list(corpora)}):
        reproduce()


if __name__ == "__main__":
    command(main)
