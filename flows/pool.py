"""Runs a list of jobs as one Prefect flow, on threads or on Dask."""

from collections.abc import Callable, Sequence
from functools import partial
from queue import SimpleQueue
from typing import Any, TypeVar

from prefect import flow, task
from prefect.cache_policies import NO_CACHE
from prefect.task_runners import ThreadPoolTaskRunner

from commitwright.errors import CommitwrightError
from flows import cluster
from flows.project.params import Runtime
from flows.subflow import run_flow

Result = TypeVar("Result")


class _Sealed:
    """Prefect walks and hashes whatever a task takes or returns, except the inside of a class that it does not know."""

    def __init__(self, content: Any) -> None:
        self.content = content


class _Unsent(_Sealed):
    """Dask gets a copy of the flow with every task, and this part of it arrives empty."""

    def __reduce__(self) -> tuple[Any, ...]:
        return _Unsent, (None,)


def in_parallel(
    name: str,
    title: str,
    jobs: Sequence[Callable[[], Result]],
    threads: int = 1,
    runtime: Runtime | None = None,
    arrived: Callable[[int, Result], object] = lambda number, result: None,
) -> list[Result]:
    """One task for each job. A failure is raised, and stops the jobs not yet begun.

    Jobs that come with a `runtime` go to Dask if that says so, and must then pickle.
    `arrived` runs in this process, with each job's number and result as it ends.
    """
    if not jobs:
        return []
    if runtime and runtime.runner != "threads":
        runner, width = cluster.task_runner(runtime), runtime.concurrency
        jobs = [partial(cluster.with_same_code, cluster.code_version(), job) for job in jobs]
    else:
        runner, width = ThreadPoolTaskRunner(max_workers=threads), threads
    work = task(
        name=name,
        task_run_name=f"{name} {{number}}",
        cache_policy=NO_CACHE,
        retries=1,
        retry_condition_fn=_is_a_crash,
    )(_work)
    results: dict[int, Result] = {}
    ended: SimpleQueue[int] = SimpleQueue()

    def steer() -> None:
        running: dict[int, Any] = {}
        while len(results) < len(jobs):
            if len(running) < width and (number := len(results) + len(running)) < len(jobs):
                running[number] = work.submit(number, _Sealed(jobs[number]))
                running[number].add_done_callback(partial(lambda number, _: ended.put(number), number))
            else:
                number = ended.get()
                results[number] = running.pop(number).result().content
                arrived(number, results[number])

    kept_here = _Unsent(steer)
    whole = flow(name=name, flow_run_name=f"{name} {title}", task_runner=runner)(lambda: kept_here.content())
    run_flow(whole)
    return [results[number] for number in range(len(jobs))]


def _work(number: int, job: _Sealed) -> _Sealed:
    return _Sealed(job.content())


def _is_a_crash(task: Any, task_run: Any, state: Any) -> bool:
    """Our own errors are final: a writer has already retried whatever can pass."""
    return not isinstance(state.result(raise_on_failure=False), CommitwrightError)
