"""Systems in the order of the headline score."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from commitwright.evaluation.metrics.aggregate import Rows, aggregate
from commitwright.evaluation.pages import charts
from commitwright.evaluation.report.results import Scores
from commitwright.evaluation.table import Estimate, is_upper_bound, labelled

HEADLINE = "subject_rouge_l"
SIGNIFICANT_BELOW = 0.05


@dataclass(frozen=True)
class Ranked:
    system: str
    rank: int | None
    """None for an upper bound, which does not compete."""
    bound: str
    scores: Mapping[str, Any]


@dataclass(frozen=True)
class Lead:
    """First place against second."""

    first: str
    second: str
    points: float
    p_value: float

    @property
    def is_significant(self) -> bool:
        return self.p_value < SIGNIFICANT_BELOW


def ranking(scores: Scores) -> list[Ranked]:
    values = {system: scores[system][HEADLINE]["value"] for system in scores}
    competing = [value for system, value in values.items() if not is_upper_bound(system)]
    ranked = []
    for system in sorted(values, key=lambda system: -values[system]):
        rank = None if is_upper_bound(system) else 1 + sum(value > values[system] for value in competing)
        ranked.append(Ranked(system, rank, bound_of(system), scores[system]))
    return ranked


def lead(ranked: Sequence[Ranked], statistics: Mapping[str, Rows], group: str) -> Lead | None:
    """The scores hold tests against the reference alone, and it may be neither of the two."""
    competing = [row for row in ranked if row.rank]
    if len(competing) < 2:
        return None
    first, second = competing[:2]
    ours, theirs = (
        [{HEADLINE: row[HEADLINE]} for row in statistics[place.system] if row["group"] == group]
        for place in (first, second)
    )
    points = first.scores[HEADLINE]["value"] - second.scores[HEADLINE]["value"]
    return Lead(first.system, second.system, points, aggregate(ours, theirs)[HEADLINE]["p_value"])


def bound_of(system: str) -> str:
    return "floor" if system == "floor" else "upper bound" if is_upper_bound(system) else ""


def chart(title: str, ranked: list[Ranked], metric: str, colours: Mapping[str, str]) -> charts.Chart:
    rows = {}
    for row in ranked:
        estimate = Estimate(*(row.scores[metric][key] for key in ("value", "ci_low", "ci_high")))
        rows[labelled(row.system)] = estimate, colours[row.system]
    return charts.intervals(title, rows, [labelled(row.system) for row in ranked if row.bound])
