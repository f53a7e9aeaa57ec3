"""What it takes a system to write one message."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from commitwright.systems import System
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers.base import Reply


@dataclass(frozen=True)
class Written:
    message: str
    replies: list[Reply]
    rejected: bool
    seconds: float | None


def written_by(system: System, case: Case, model: Model | None = None, *, cached: bool = False) -> Written:
    """`cached` replies count with the time that they first took, so that a rerun reports the same."""
    start = time.perf_counter()
    message = system.write(case, model)[0]
    seconds: float | None = time.perf_counter() - start
    replies = [reply for _, reply in model.exchanges] if model else []
    if cached:
        known = [reply.seconds for reply in replies if reply.seconds is not None]
        seconds = sum(known) if len(known) == len(replies) else None
    return Written(message, replies, bool(model and model.rejections), seconds)


def spent(written: Sequence[Written]) -> dict[str, int]:
    replies = [reply for item in written for reply in item.replies]
    return {
        "requests": len(replies),
        "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
        "completion_tokens": sum(reply.completion_tokens for reply in replies),
    }
