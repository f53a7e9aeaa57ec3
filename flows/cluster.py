"""What it takes to run a flow's jobs in Dask's workers."""

import logging
import math
import os
import socket
import threading
from collections.abc import Callable
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, TypeVar

import commitwright
from commitwright.errors import CommitwrightError
from commitwright.store import fingerprint
from flows.project.params import Runtime

Result = TypeVar("Result")

MODEL_IN_USE = threading.Lock()
"""A worker has several threads, and a model in its process takes one job at a time."""

_SECONDS_TO_CONNECT = 20


def task_runner(runtime: Runtime) -> Any:
    if not find_spec("prefect_dask"):
        raise CommitwrightError("runtime.runner needs the `dask` extra: in a clone, run pip install '.[dask]'")

    from distributed import Client
    from prefect_dask.task_runners import DaskTaskRunner

    if runtime.runner == "dask":
        processes = min(runtime.concurrency, os.cpu_count() or 1)
        shape = {"n_workers": processes, "threads_per_worker": math.ceil(runtime.concurrency / processes)}
        private = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": logging.CRITICAL}
        return DaskTaskRunner(cluster_kwargs=shape | private | {"memory_limit": None})
    try:
        with Client(runtime.runner, timeout=_SECONDS_TO_CONNECT, set_as_default=False) as client:
            if not client.nthreads():
                print(f"waiting for a worker to join {runtime.runner}", flush=True)
    except OSError:
        raise CommitwrightError(f"runtime.runner: no Dask scheduler answers at {runtime.runner}") from None
    return DaskTaskRunner(address=runtime.runner)


@cache
def code_version() -> str:
    here = Path(__file__).parent
    folders = Path(commitwright.__file__).parent, here, here.parent / "stages"
    paths = (path for folder in folders for path in sorted(folder.rglob("*")) if path.suffix in (".py", ".json"))
    return fingerprint([path.read_text(encoding="utf-8") for path in paths])


def with_same_code(version: str, job: Callable[[], Result]) -> Result:
    if version != code_version():
        raise CommitwrightError(f"a worker on {socket.gethostname()} runs other code than this: update and restart it")
    return job()
