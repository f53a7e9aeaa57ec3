"""Starts a program so that it and all its children end together, even if Commitwright itself is killed.

Run as a script, this is the watchdog: it reads the id of a process group, and ends that group when its stdin closes.
"""

import os
import signal
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any


@contextmanager
def running(arguments: list[str], **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """A group of its own gets no Ctrl-C, and the hook exits without any clean-up, so a watchdog goes with it."""
    script, nowhere = [sys.executable, "-I", "-S", __file__], subprocess.DEVNULL
    with (
        subprocess.Popen(
            script, bufsize=0, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, start_new_session=True
        ) as watchdog,
        subprocess.Popen(arguments, start_new_session=True, **options) as process,
    ):
        try:
            assert watchdog.stdin
            watchdog.stdin.write(b"%d" % process.pid)
            yield process
        finally:
            _end(process.pid)
            watchdog.kill()


def _end(group: int) -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(group)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)


if __name__ == "__main__" and (watched := sys.stdin.read()):
    _end(int(watched))
