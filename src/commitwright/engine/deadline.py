"""A limit on the whole of a piece of work."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from commitwright.errors import CommitwrightError

Result = TypeVar("Result")

_STEP_SECONDS = 0.2


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Gives up on work that no timeout of its own can end, such as a reply that trickles in."""
    results: list[Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    end = time.monotonic() + seconds
    while thread.is_alive() and (left := end - time.monotonic()) > 0:
        thread.join(min(left, _STEP_SECONDS))  # on Windows, Ctrl-C is noticed only between two waits
    if results:
        return results[0]
    raise errors[0] if errors else CommitwrightError(f"no answer within {seconds:.0f} seconds; see the timeout setting")
