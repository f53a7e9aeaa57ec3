"""Starts the Prefect server on loopback, and runs the pipeline now and then on a schedule."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

from commitwright.errors import CommitwrightError
from flows.ports import HOST, listens
from flows.project import params
from flows.project.run import command

_START_SECONDS = 180


def main() -> None:
    settings = params.load()
    runtime = settings.runtime
    if listens(runtime.port):
        raise CommitwrightError(
            f"port {runtime.port} is taken: stop what uses it, or change runtime.port in params.yaml"
        )
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with prefect_server(runtime.port) as address:
        _serve(settings, address)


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


def _serve(settings: params.Params, address: str) -> None:
    from prefect import serve

    from flows.schedule import deployment_for

    deployment, note = deployment_for(settings)
    print(f"The Prefect UI is at {address}. {note}. Stop with Ctrl-C.", flush=True)
    # The server stops with this process, so nothing needs pausing, and a pause is always the user's own.
    serve(deployment, pause_on_shutdown=False, print_starting_message=False)


def _wait_for(server: "subprocess.Popen[bytes]", port: int) -> None:
    end = time.monotonic() + _START_SECONDS
    while not listens(port):
        if server.poll() is not None or time.monotonic() > end:
            raise CommitwrightError("the Prefect server did not start")
        time.sleep(0.2)


if __name__ == "__main__":
    command(main)
