"""Registers the pipeline with the Prefect server, and keeps what was done to its schedule in the UI."""

from datetime import UTC, datetime, timedelta
from typing import Any

from prefect import get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentScheduleCreate, GlobalConcurrencyLimitUpdate
from prefect.client.schemas.filters import FlowRunFilter
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.responses import DeploymentResponse
from prefect.client.schemas.schedules import IntervalSchedule
from prefect.deployments.runner import RunnerDeployment
from prefect.exceptions import ObjectNotFound

from commitwright.store import fingerprint
from flows.deployment import pipeline
from flows.project.params import Params

_NAME = "pipeline"
_FIRST_RUN_AFTER = timedelta(seconds=15)


def deployment_for(settings: Params) -> tuple[RunnerDeployment, str]:
    """The deployment, and a sentence about its schedule."""
    with get_client(sync_client=True) as client:
        try:
            stored = client.read_deployment_by_name(f"{pipeline.name}/{_NAME}")
            _clear_leftovers(client, stored)
        except ObjectNotFound:
            stored = None
    if stored and _was_edited(stored):
        fields = {"schedule", "active", "parameters", "slug"}
        schedules = [DeploymentScheduleCreate(**item.model_dump(include=fields)) for item in stored.schedules]
        paused, version = stored.paused, stored.version
        running = not paused and any(item.active for item in schedules)
        note = "The schedule stays as it was set in the UI" if running else "The schedule is off; turn it on in the UI"
    else:
        every = timedelta(minutes=settings.runtime.every_minutes)
        schedule = IntervalSchedule(interval=every, anchor_date=datetime.now(UTC) + _FIRST_RUN_AFTER, timezone="UTC")
        schedules, paused, version = [DeploymentScheduleCreate(schedule=schedule)], False, _version(schedule)
        note = f"The pipeline runs now, and then every {settings.runtime.every_minutes:g} minutes"
    deployment = RunnerDeployment.from_flow(
        pipeline,
        _NAME,
        schedules=list(schedules),
        paused=paused,
        version=version,
        parameters=stored.parameters if stored else None,
        # DVC holds a lock, so a run that falls due during another has nothing to wait for.
        concurrency_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW),
        enforce_parameter_schema=False,  # the list of corpora ages, and the flow checks the name itself
    )
    deployment._parameter_openapi_schema.properties["corpus"]["enum"] = list(settings.corpora)
    return deployment, note


def _version(schedule: Any) -> str:
    """The deployment's version names the schedule that it was given here, by which an edit is told from it."""
    is_interval = isinstance(schedule, IntervalSchedule) and schedule.anchor_date
    return fingerprint(is_interval and (schedule.interval.total_seconds(), int(schedule.anchor_date.timestamp())))[:12]


def _was_edited(stored: DeploymentResponse) -> bool:
    found = [(_version(item.schedule), item.active, item.parameters) for item in stored.schedules]
    return stored.paused or found != [(stored.version, True, {})]


def _clear_leftovers(client: SyncPrefectClient, stored: DeploymentResponse) -> None:
    """Runs that fell due while the server was off would all start now, and a killed run would keep the only slot."""
    waiting = {"deployment_id": {"any_": [stored.id]}, "state": {"type": {"any_": ["SCHEDULED"]}}}
    for run in client.read_flow_runs(flow_run_filter=FlowRunFilter.model_validate(waiting)):
        if run.auto_scheduled:
            client.delete_flow_run(run.id)
    if limit := stored.global_concurrency_limit:
        client.update_global_concurrency_limit(limit.name, GlobalConcurrencyLimitUpdate(active_slots=0))
