"""What it takes a system to write one message."""

import json
import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from commitwright.engine.inputs import Inputs
from commitwright.engine.prompter import Prompter
from commitwright.engine.suggestion import Suggestion
from commitwright.evaluation.systems.base import System
from commitwright.models.base import Reply, Request

_BYTES_A_TOKEN = 3
_TOKENS_AROUND_A_CHAT = 10
_TOKENS_WITHOUT_A_LIMIT = 1000


@dataclass(frozen=True)
class Written:
    suggestion: Suggestion
    seconds: float | None

    @property
    def message(self) -> str:
        return self.suggestion.message

    @property
    def replies(self) -> list[Reply]:
        return [reply for _, reply in self.suggestion.exchanges]

    @property
    def transcript(self) -> list[dict[str, Any]]:
        """Each prompt, the reply before any cleaning, and the model that the server named."""
        return [
            {"prompt": request.prompt, "reply": reply.text, "other_samples": reply.others, "answered_by": reply.model}
            for request, reply in self.suggestion.exchanges
        ]


def written_by(system: System, inputs: Inputs, prompter: Prompter | None = None, *, cached: bool = False) -> Written:
    """`cached` replies count with the time that they first took, so that a rerun reports the same."""
    start = time.perf_counter()
    suggestion = system.method.write(inputs, prompter)
    seconds: float | None = time.perf_counter() - start
    if cached:
        known = [reply.seconds for _, reply in suggestion.exchanges if reply.seconds is not None]
        seconds = sum(known) if len(known) == len(suggestion.exchanges) else None
    return Written(suggestion, seconds)


def expected_tokens(request: Request) -> tuple[int, int]:
    """Those read, by a rule of thumb since each model has its own tokenizer, and the most that can be written."""
    read = math.ceil(len(request.prompt.encode(errors="replace")) / _BYTES_A_TOKEN) + _TOKENS_AROUND_A_CHAT
    samples = 1 + len(request.others)
    return samples * read, samples * (request.max_tokens or _TOKENS_WITHOUT_A_LIMIT)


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
        "mean_prompt_chars": round(fmean(len(item.suggestion.prompt or "") for item in written)),
        "prompt_tokens": sum(reply.prompt_tokens for reply in replies),
        "completion_tokens": sum(reply.completion_tokens for reply in replies),
    }
