"""Scores groupings by pairs of hunks. A pair is positive if its two hunks are in one commit."""

import random
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from math import comb
from statistics import fmean, quantiles
from typing import Any, NamedTuple

_RESAMPLES = 2000
_TAILS = 40
"""Each is 2.5%."""


class Pairs(NamedTuple):
    together: int
    """In one commit, both really and in the plan."""
    wrongly_joined: int
    wrongly_parted: int

    @property
    def f1(self) -> float:
        """1 if no pair is together on either side, as for two commits of one hunk each that were told apart."""
        errors = self.wrongly_joined + self.wrongly_parted
        return 2 * self.together / (2 * self.together + errors) if errors else 1.0


class Outcome(NamedTuple):
    real: Sequence[int]
    planned: Sequence[int]
    """For each hunk, its commit."""

    @property
    def pairs(self) -> Pairs:
        together = _pairs(zip(self.real, self.planned, strict=True))
        return Pairs(together, _pairs(self.planned) - together, _pairs(self.real) - together)

    @property
    def is_single(self) -> bool:
        return len(set(self.real)) == 1


def summary(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    """`f1` is the mean over cases, since pooled pairs are mostly those of a few large cases."""
    scores = [outcome.pairs.f1 for outcome in outcomes]
    pooled = Pairs(*map(sum, zip(*(outcome.pairs for outcome in outcomes), strict=True)))
    return {
        "f1": _mean(scores),
        "f1_interval": interval(scores),
        "f1_of_tangled": _mean([outcome.pairs.f1 for outcome in outcomes if not outcome.is_single]),
        "exactly_right": _mean([score == 1 for score in scores]),
        "singles_left_whole": _mean([len(set(outcome.planned)) == 1 for outcome in outcomes if outcome.is_single]),
        "pooled_f1": round(pooled.f1, 4),
        "pairs": pooled._asdict(),
    }


def interval(values: Sequence[float]) -> list[float]:
    """The 95% bootstrap interval of the mean."""
    draw = random.Random(0)
    cuts = quantiles((fmean(draw.choices(values, k=len(values))) for _ in range(_RESAMPLES)), n=_TAILS)
    return [round(cuts[0], 4), round(cuts[-1], 4)]


def _mean(values: Sequence[float]) -> float | None:
    return round(fmean(values), 4) if values else None


def _pairs(labels: Iterable[Hashable]) -> int:
    return sum(comb(size, 2) for size in Counter(labels).values())
