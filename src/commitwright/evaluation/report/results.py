"""The data that a report shows, as `commitwright eval` or the pipeline provides it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import median
from typing import Any

from commitwright.evaluation.predictions import Predictions
from commitwright.evaluation.report.ablations import Ablation
from commitwright.evaluation.study.results import StudyResults
from commitwright.history.context import Context

Scores = Mapping[str, Mapping[str, Any]]
"""Shaped like `scores.json`."""

_MAX_PRECEDENTS = 5


@dataclass(frozen=True)
class RetrievedCommit:
    """An earlier commit that was retrieved for a system to use as an example."""

    source: str
    message: str
    diff: str = ""


@dataclass(frozen=True)
class Cost:
    seconds: Sequence[float | None]
    """For each commit; None where a cached reply carries no time."""
    usage: Mapping[str, Any] = field(default_factory=dict)
    """The model, and its totals of requests and tokens. Empty for a system that needs no model."""

    @property
    def median_seconds(self) -> float | None:
        timed = [seconds for seconds in self.seconds if seconds is not None]
        return median(timed) if timed else None


@dataclass(frozen=True)
class Results:
    predictions: Predictions
    statistics: Mapping[str, Sequence[Mapping[str, Any]]]
    """Each system's measurements, in the order of the commits, with `true_type`, `type` and `group`."""
    scores: Mapping[str, Scores]
    """By group of sources, the main one first."""
    reference: str
    costs: Mapping[str, Cost]
    precedents: Mapping[str, Sequence[RetrievedCommit]]
    """By the commit's id."""
    classifiers: Mapping[str, Mapping[str, Mapping[str, int]]] = field(default_factory=dict)
    """Each classifier's confusion matrix on the test commits."""
    ablations: Mapping[str, Ablation] = field(default_factory=dict)
    studies: Sequence[StudyResults] = ()


def from_history(context: Context) -> list[RetrievedCommit]:
    kinds = {"similar change": context.similar, "same files": context.same_files}
    return [
        RetrievedCommit(kind, found.message) for kind, listed in kinds.items() for found in listed[:_MAX_PRECEDENTS]
    ]
