"""Retrying by itself, on a clock that moves only when something sleeps."""

import pytest

from commitwright.errors import CommitwrightError
from commitwright.models import retry
from commitwright.models.retry import AttemptTimeout, Retrier, RetryableError


class Clock:
    def __init__(self):
        self.waits = []
        self.sleep = self.waits.append

    def monotonic(self):
        return sum(self.waits)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    monkeypatch.setattr(retry, "time", Clock())
    return retry.time


def scripted(*outcomes):
    def attempt(timeout):
        attempt.timeouts.append(timeout)
        outcome = outcomes[len(attempt.timeouts) - 1]
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    attempt.timeouts = []
    return attempt


def test_the_backoff_doubles_up_to_a_limit(clock):
    assert Retrier("tool", 600).call(scripted(*[RetryableError("busy")] * 7, "done")) == "done"
    assert clock.waits == pytest.approx([0.25, 0.5, 1, 2, 4, 8, 8], rel=0.25)


def test_no_wait_runs_past_the_deadline(clock):
    with pytest.raises(CommitwrightError, match="tool: busy; gave up after 3 attempts"):
        Retrier("tool", 10).call(scripted(*[RetryableError("busy", wait=4)] * 9))
    assert clock.waits == [4, 4]


def test_a_corrected_request_is_repeated_at_once_and_not_counted(clock):
    assert Retrier("tool", 10).call(scripted(*[None] * retry.MAX_ATTEMPTS, "")) == ""
    assert clock.waits == []


def test_the_timeout_is_learned_for_each_kind_of_call_and_doubles():
    retrier = Retrier("tool", 60)
    for _ in range(20):
        retrier.call(scripted("done"), kind="short")
    known, new = (scripted(AttemptTimeout("hung"), "done") for _ in range(2))
    retrier.call(known, kind="short")
    retrier.call(new, kind="long")
    assert (known.timeouts, new.timeouts) == ([5, 10], [40, 40])
