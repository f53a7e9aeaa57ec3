"""Retries with exponential backoff, a deadline, and a timeout for each attempt. It knows no protocol."""

import math
import random
import time
from collections.abc import Callable, Hashable
from typing import TypeVar

from commitwright.errors import CommitwrightError

Result = TypeVar("Result")

MAX_ATTEMPTS = 10

_FIRST_BACKOFF_SECONDS = 0.25
_MAX_BACKOFF_SECONDS = 8
_JITTER = 0.25
_MIN_TIMEOUT_SECONDS = 0.1
_MAX_SHARE_OF_DEADLINE = 2 / 3  # so that an attempt that hangs leaves time for another
_CALLS_TO_LEARN_LATENCY = 20
_TIMEOUT_OVER_SLOWEST_CALL = 10
_MIN_LEARNED_TIMEOUT_SECONDS = 5


class RetryableError(Exception):
    """A failure that another attempt may not have. `wait`, in seconds, replaces the backoff.

    `detail` ends the error if no attempt is left.
    """

    def __init__(
        self, cause: str, wait: float | None = None, max_attempts: int = MAX_ATTEMPTS, detail: str = ""
    ) -> None:
        super().__init__(cause)
        self.wait, self.max_attempts, self.detail = wait, max_attempts, detail


class AttemptTimeout(RetryableError):
    """An attempt used up its timeout."""


class Retrier:
    def __init__(self, name: str, deadline: float, *, patient: bool = False) -> None:
        """`name` starts the error after the last attempt. `deadline` is the seconds for a call with all its retries.

        If `patient`, a slow attempt may use the whole deadline.
        """
        self._name, self._deadline, self._patient = name, deadline, patient
        self._latencies: dict[Hashable, tuple[int, float]] = {}
        """For each kind of call: how many have succeeded, and the seconds that the slowest took."""

    def call(self, attempt: Callable[[float], Result | None], kind: Hashable = None) -> Result:
        """Calls `attempt` with a timeout in seconds until it returns a result. Only a `RetryableError` is caught.

        An attempt that has corrected its own request returns None, and is repeated at once without being counted.
        Calls of one `kind` are expected to take about equally long.
        """
        end, failures, timeouts = time.monotonic() + self._deadline, 0, 0
        while True:
            start = time.monotonic()
            try:
                result = attempt(max(_MIN_TIMEOUT_SECONDS, min(end - start, self._timeout(kind, timeouts))))
            except RetryableError as error:
                failures, timeouts = failures + 1, timeouts + isinstance(error, AttemptTimeout)
                wait = _backoff(failures) if error.wait is None else error.wait
                if failures >= error.max_attempts or time.monotonic() + wait >= end:
                    attempts = f"{failures} attempt{'s' * (failures > 1)}"
                    raise CommitwrightError(f"{self._name}: {error}; gave up after {attempts}{error.detail}") from None
                time.sleep(wait)
                continue
            if result is not None:
                successes, slowest = self._latencies.get(kind, (0, 0))
                self._latencies[kind] = successes + 1, max(slowest, time.monotonic() - start)
                return result

    def _timeout(self, kind: Hashable, timeouts: int) -> float:
        """Once the usual latency is known, an attempt that hangs is ended sooner. Each timeout doubles the next."""
        if self._patient:
            return self._deadline
        successes, slowest = self._latencies.get(kind, (0, 0))
        learned = math.inf
        if successes >= _CALLS_TO_LEARN_LATENCY:
            learned = max(_MIN_LEARNED_TIMEOUT_SECONDS, _TIMEOUT_OVER_SLOWEST_CALL * slowest) * 2.0**timeouts
        return min(learned, self._deadline * _MAX_SHARE_OF_DEADLINE)


def _backoff(failures: int) -> float:
    seconds = min(_FIRST_BACKOFF_SECONDS * 2.0 ** (failures - 1), _MAX_BACKOFF_SECONDS)
    return seconds * random.uniform(1 - _JITTER, 1 + _JITTER)
