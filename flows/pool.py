"""Runs a list of jobs as one Prefect flow."""

import threading
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from commitwright.errors import CommitwrightError

Result = TypeVar("Result")


def in_parallel(name: str, title: str, jobs: Sequence[Callable[[], Result]], workers: int = 1) -> list[Result]:
    """One task for each job, at most `workers` at a time. A failure is raised, and stops the jobs not yet begun.

    Jobs and results pass by number, because Prefect walks and hashes whatever a task takes or returns.
    """
    results: dict[int, Result] = {}
    failed = threading.Event()

    @task(
        name=name,
        task_run_name=f"{name} {{number}}",
        cache_policy=NO_CACHE,
        retries=1,
        retry_condition_fn=_is_a_crash,
        on_failure=[lambda *_, **__: failed.set()],
    )
    def work(number: int) -> None:
        if not failed.is_set():
            results[number] = jobs[number]()

    runner: Any = ThreadPoolTaskRunner(max_workers=workers)

    @flow(name=name, flow_run_name=f"{name} {title}", task_runner=runner)
    def run() -> None:
        for future in [work.submit(number) for number in range(len(jobs))]:
            future.result()

    run()
    return [results[number] for number in range(len(jobs))]


def _is_a_crash(task: Any, task_run: Any, state: Any) -> bool:
    """Our own errors are final: a writer has already retried whatever can pass."""
    return not isinstance(state.result(raise_on_failure=False), CommitwrightError)
