"""Work in another thread, with a limit on the wait for it."""

import math
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from commitwright.errors import CommitwrightError

Result = TypeVar("Result")

_STEP_SECONDS = 0.2


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Gives up on work that no timeout of its own can end, such as a reply that trickles in."""
    return in_background(work, seconds)()


def in_background(work: Callable[[], Result], seconds: float = math.inf) -> Callable[[], Result]:
    """Starts the work. The function that is returned waits for its result or its error, this long at most."""
    results: list[Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    def wait() -> Result:
        end = time.monotonic() + seconds
        while thread.is_alive() and (left := end - time.monotonic()) > 0:
            thread.join(min(left, _STEP_SECONDS))  # on Windows, Ctrl-C is noticed only between two waits
        if results:
            return results[0]
        if errors:
            raise errors[0]
        raise CommitwrightError(f"no answer within {seconds:.0f} seconds; see the timeout setting")

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    return wait
