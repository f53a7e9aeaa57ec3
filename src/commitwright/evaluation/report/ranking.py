"""Systems in the order of the headline score."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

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


def ranking(scores: Scores) -> list[Ranked]:
    values = {system: scores[system][HEADLINE]["value"] for system in scores}
    competing = [value for system, value in values.items() if not is_upper_bound(system)]
    ranked = []
    for system in sorted(values, key=lambda system: -values[system]):
        rank = None if is_upper_bound(system) else 1 + sum(value > values[system] for value in competing)
        ranked.append(Ranked(system, rank, bound_of(system), scores[system]))
    return ranked


def bound_of(system: str) -> str:
    return "floor" if system == "floor" else "upper bound" if is_upper_bound(system) else ""


def chart(title: str, ranked: list[Ranked], metric: str, colours: Mapping[str, str]) -> charts.Chart:
    rows = {}
    for row in ranked:
        estimate = Estimate(*(row.scores[metric][key] for key in ("value", "ci_low", "ci_high")))
        rows[labelled(row.system)] = estimate, colours[row.system]
    return charts.intervals(title, rows, [labelled(row.system) for row in ranked if row.bound])
