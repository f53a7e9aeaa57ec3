"""Decides each claim from the paired interval of the difference between its two systems."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from commitwright.evaluation.metrics.aggregate import Difference, difference
from commitwright.evaluation.metrics.definitions import METRICS, Metric
from commitwright.evaluation.study.results import RatingSummary
from commitwright.evaluation.table import SMOKE_TEST_BELOW, markdown
from commitwright.papers.claims.stated import Claim

Verdict = Literal["holds", "does not hold", "undecided", "not measured"]
Measurements = Mapping[str, Mapping[str, Mapping[str, Any]]]
"""By system, then commit, then the name of a statistic or a rated criterion."""


@dataclass(frozen=True)
class Finding:
    paper: tuple[float, float] | tuple[()]
    ours: Difference | None
    verdict: Verdict


@dataclass(frozen=True)
class Decided:
    text: str
    source: str
    systems: tuple[str, str]
    verdict: Verdict
    measures: dict[str, Finding]


@dataclass(frozen=True)
class Ratings:
    model: str
    unreadable: int
    """How many of the judge's scores and choices could not be read. They count nowhere."""
    summary: RatingSummary
    labelled_by: Literal["model"] = "model"


@dataclass(frozen=True)
class Findings:
    paper: str
    claims: list[Decided]
    ratings: Ratings | None
    format: Literal[1] = 1


def decide(claim: Claim, measured: Measurements) -> Decided:
    measures = {}
    for name, figures in claim.figures.items():
        ours = _difference(name, *(measured.get(system, {}) for system in claim.systems))
        measures[name] = Finding(figures, ours, _verdict(ours))
    return Decided(claim.text, claim.source, claim.systems, _overall(m.verdict for m in measures.values()), measures)


def claims_table(findings: Findings) -> str:
    rows = [["claim", "measure", "the paper", "ours", "difference (95% CI)", "verdict"]]
    for claim in findings.claims:
        rows.append([f"{claim.text} ({claim.source or 'our own question'})", "", "", "", "", f"**{claim.verdict}**"])
        for name, found in claim.measures.items():
            ours = [_pair(found.ours.first, found.ours.second), str(found.ours)] if found.ours else ["", ""]
            rows.append(["", f"`{name}`", _pair(*found.paper), *ours, found.verdict])
    if not (rated := findings.ratings):
        return markdown(rows)
    note = f"The ratings are model-labelled: {rated.model}. {rated.unreadable} of its answers could not be read."
    return f"{markdown(rows)}\n\n{note}"


def _pair(*figures: float) -> str:
    return " / ".join(f"{figure:.2f}" for figure in figures)


def _difference(name: str, *sides: Mapping[str, Mapping[str, Any]]) -> Difference | None:
    """Over the commits on which both sides have the measure."""
    metric = METRICS.get(name) or Metric((name,), lambda sums, count: sums[0] / count, "mean")
    first, second = (
        {key: row for key, row in side.items() if row.get(metric.columns[0]) is not None} for side in sides
    )
    shared = sorted(first.keys() & second.keys())
    return difference(metric, [first[key] for key in shared], [second[key] for key in shared])


def _verdict(found: Difference | None) -> Verdict:
    if found is None:
        return "not measured"
    if found.n < SMOKE_TEST_BELOW:
        return "undecided"
    return "holds" if found.ci_low > 0 else "does not hold" if found.ci_high < 0 else "undecided"


def _overall(verdicts: Iterable[Verdict]) -> Verdict:
    """A claim is made for all of its measures, so one that contradicts it is enough to reject it."""
    found = set(verdicts)
    if len(found) == 1:
        return found.pop()
    return "does not hold" if "does not hold" in found else "undecided"
