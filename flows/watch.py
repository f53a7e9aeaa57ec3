"""Shows a run of DVC on the page of a Prefect flow run: a task for each stage, with its log, and then the scores."""

from collections.abc import Iterable

from prefect import get_run_logger, task
from prefect.cache_policies import NO_CACHE
from prefect.runtime import flow_run, task_run
from prefect.states import Completed, Failed, State

from flows.dvc_output import DvcRun, Stage, failure_in
from flows.project import params
from flows.project.run import Run
from flows.report import closing_words, create_score_artifact
from flows.stage_link import Link, write_link
from flows.subflow import server_address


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
        logger.info("%s", closing_words(run).strip())
    return Completed()


def _show(dvc: DvcRun, stage: Stage, said: list[str]) -> None:
    @task(name="stage", task_run_name=stage.name, cache_policy=NO_CACHE)
    def follow() -> State[None]:
        if stage.runs:
            write_link(dvc.links, stage.name, Link(server_address(), str(flow_run.id), str(task_run.id)))
        for line in stage.lines:
            said.append(line)
            if stage.runs:
                get_run_logger().info("%s", line)
        if not stage.runs:
            return Completed(name="Skipped", message=said[0])
        return Failed(message=cause) if (cause := failure_in(said)) else Completed()

    follow(return_state=True)
