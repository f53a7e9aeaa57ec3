"""What it takes a system to write one message."""

import json
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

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


def origins(written: Sequence[Written]) -> list[dict[str, Any]]:
    """How many replies came from each model under each set of settings, commonest first. None is for unknown."""
    counts = Counter(
        json.dumps({"answered_by": reply.model, "sent": reply.sent}, sort_keys=True)
        for item in written
        for reply in item.replies
    )
    return [json.loads(origin) | {"count": count} for origin, count in counts.most_common()]


def spent(written: Sequence[Written]) -> dict[str, int]:
    replies = [reply for item in written for reply in item.replies]
    return {
        "requests": len(replies),
        "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
        "completion_tokens": sum(reply.completion_tokens for reply in replies),
    }
