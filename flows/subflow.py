"""Runs a stage's flow: beneath that stage on the page of the run that watches DVC, or else by itself."""

from typing import Any
from uuid import UUID, uuid4

from prefect import Flow, Task, flow_engine, get_client
from prefect.client.schemas.objects import TaskRunResult
from prefect.settings import PREFECT_API_URL, temporary_settings

from flows.stage_link import is_watched, read_link


def server_address() -> str:
    """Of Prefect's API. Without one in the settings, this starts a temporary server."""
    return str(get_client(sync_client=True).api_url)


def run_flow(flow: Flow[..., Any]) -> None:
    link = read_link() if is_watched() else None
    # The server is named in any case, since each of Dask's workers would otherwise start one of its own.
    with temporary_settings({PREFECT_API_URL: link.server if link else server_address()}):
        if not link:
            flow()
            return
        with get_client(sync_client=True) as client:
            # Prefect ties a subflow to its parent by a task run that stands in for it.
            stand_in = client.create_task_run(
                Task(flow.fn, name=flow.name),
                UUID(link.flow_run),
                dynamic_key=str(uuid4()),
                task_inputs={"stage": [TaskRunResult(id=UUID(link.task_run))]},
            )
            run = client.create_flow_run(flow, parent_task_run_id=stand_in.id)
        flow_engine.run_flow(flow, flow_run=run)
