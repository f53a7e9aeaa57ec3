"""Starts the Prefect server on loopback, and runs the pipeline now and then on a schedule."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

from commitwright.errors import CommitwrightError
from flows.ports import HOST, listens
from flows.project import params
from flows.project.run import command

_START_SECONDS = 180


def main() -> None:
    runtime = params.load().runtime
    if listens(runtime.port):
        raise CommitwrightError(
            f"port {runtime.port} is taken: stop what uses it, or change runtime.port in params.yaml"
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with prefect_server(runtime.port) as address:
        print(f"The Prefect UI is at {address}. Stop with Ctrl-C.", flush=True)
        _serve(timedelta(minutes=runtime.every_minutes))


@contextmanager
def prefect_server(port: int) -> Iterator[str]:
    """Gives its address, and names it in the environment, which Prefect reads on import."""
    address = f"http://{HOST}:{port}"
    os.environ["PREFECT_API_URL"] = f"{address}/api"
    start = [sys.executable, "-m", "prefect", "--no-prompt", "server", "start", "--host", HOST, "--port", str(port)]
    with subprocess.Popen(start, stdout=subprocess.DEVNULL) as server:
        try:
            _wait_for(server, port)
            yield address
        finally:
            server.terminate()


def _serve(every: timedelta) -> None:
    from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
    from prefect.schedules import Interval

    from flows.reproduce import scheduled

    scheduled.serve(
        "pipeline",
        schedule=Interval(every, anchor_date=datetime.now(UTC) + timedelta(seconds=15)),
        # DVC holds a lock, so a run that falls due during another has nothing to wait for.
        global_limit=ConcurrencyLimitConfig(limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW),
        print_starting_message=False,
    )


def _wait_for(server: "subprocess.Popen[bytes]", port: int) -> None:
    end = time.monotonic() + _START_SECONDS
    while not listens(port):
        if server.poll() is not None or time.monotonic() > end:
            raise CommitwrightError("the Prefect server did not start")
        time.sleep(0.2)


if __name__ == "__main__":
    command(main)
