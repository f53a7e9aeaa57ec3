"""A limit on the whole of a piece of work."""

import threading
from collections.abc import Callable
from typing import TypeVar

from commitwright.errors import CommitwrightError

Result = TypeVar("Result")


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
    thread.join(seconds)
    if results:
        return results[0]
    raise errors[0] if errors else CommitwrightError(f"no answer within {seconds:.0f} seconds; see the timeout setting")
