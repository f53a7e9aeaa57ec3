"""Shows a run of DVC on the page of a Prefect flow run: a task for each stage, with its log, and then the scores."""

import re
from collections.abc import Iterable

from prefect import State, get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run, task_run
from prefect.states import Completed, Failed

from flows.dvc_output import DvcRun, Stage, failure_in
from flows.project import params
from flows.project.run import Run
from flows.report import create_score_artifact, score_tables
from flows.stage_link import Link, write_link
from flows.subflow import server_address

_ROUTINE = (
    "Updating lock file",
    "Generating lock file",
    "To track the",
    "git add",
    "To enable",
    "dvc config",
    "Use `dvc",
)
"""The starts of the lines that DVC prints in every run."""
_LATER_COLUMNS = re.compile(r"^((?:\|[^|\n]*){4}\|).+", re.MULTILINE)
"""The page would wrap a table of more than four."""


def watch(dvc: DvcRun, stages: Iterable[Stage]) -> State[None]:
    """To be called in a flow, which should end in the state that this returns."""
    logger, said = get_run_logger(), list[str]()
    failure = None
    for stage in stages:
        said = []
        if stage.name:
            _show(dvc, stage, said)
        else:
            said += stage.lines
        if cause := failure_in(said):
            failure = f"{stage.name}: {cause}" if stage.runs else cause
    if dvc.process.wait():
        logger.error("%s", failure := failure or "\n".join(said) or "DVC was killed")
        return Failed(message=failure)
    settings = params.load()
    for run in (Run(name, settings) for name in settings.selected):
        create_score_artifact(run)
        logger.info("%s", _LATER_COLUMNS.sub(r"\1", score_tables(run)).strip())
        logger.info("Every column is under Artifacts. The report is %s", run.data("report.html"))
    return Completed()


def _show(dvc: DvcRun, stage: Stage, said: list[str]) -> None:
    @task(name="stage", task_run_name=stage.name, cache_policy=NO_CACHE)
    def follow() -> State[None]:
        if stage.runs:
            write_link(dvc.links, stage.name, Link(server_address(), str(flow_run.id), str(task_run.id)))
        for line in stage.lines:
            said.append(line)
            if stage.runs and not line.lstrip().startswith(_ROUTINE):
                get_run_logger().info("%s", line)
        if not stage.runs:
            return Completed(name="Skipped", message=said[0])
        return Failed(message=cause) if (cause := failure_in(said)) else Completed()

    follow(return_state=True)
