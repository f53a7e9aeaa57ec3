"""The data that a report shows, as `commitwright eval` or the pipeline provides it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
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
    """For each commit; None where it is unknown."""
    usage: Mapping[str, Any] = field(default_factory=dict)
    """The model, and those of its totals of requests and tokens that are known. Empty if no model was asked here."""

    @property
    def median_seconds(self) -> float | None:
        timed = [seconds for seconds in self.seconds if seconds is not None]
        return median(timed) if timed else None

    @property
    def tokens(self) -> tuple[int, int] | None:
        """Those of all prompts and of all replies. No prompt has none, so 0 means that nobody counted them."""
        prompts, replies = self.usage.get("prompt_tokens"), self.usage.get("completion_tokens")
        return (prompts, replies) if prompts and replies is not None else None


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
    methods: Mapping[str, str] = field(default_factory=dict)
    """The method of each system that is not named after it, or `glossary.IMPORTED`."""
    revision: str | None = None
    """The commit of the repository in which the run was made."""
    day: date = field(default_factory=date.today)

    def method(self, system: str) -> str:
        return self.methods.get(system, system)


def from_history(context: Context) -> list[RetrievedCommit]:
    kinds = {"similar change": context.similar, "same files": context.same_files}
    return [
        RetrievedCommit(kind, found.message) for kind, listed in kinds.items() for found in listed[:_MAX_PRECEDENTS]
    ]
