"""Scores for parts of the test set, and the confusion matrix of commit types."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from commitwright.changes.diff import Change
from commitwright.evaluation.metrics.aggregate import values
from commitwright.evaluation.report.results import Results

METRICS = {"subject_rouge_l": "subject ROUGE-L", "rouge_l": "ROUGE-L", "bleu": "BLEU", "type_accuracy": "type accuracy"}
SIZES = {"up to 2 lines": 2, "3 to 10 lines": 10, "11 to 50 lines": 50, "51 to 200 lines": 200, "over 200 lines": None}

_MAX_PARTS = 25
_MAX_TYPES = 15
_OTHERS = "(others)"


@dataclass(frozen=True)
class Part:
    n: int
    scores: dict[str, dict[str, float]]
    """By system, then metric."""

    @property
    def best(self) -> dict[str, float]:
        return {metric: max(scores[metric] for scores in self.scores.values()) for metric in METRICS}


@dataclass(frozen=True)
class Matrix:
    rows: dict[str, dict[str, int]]
    columns: list[str]
    accuracy: float


def size_of(change: Change) -> str:
    lines = sum(file.additions + file.deletions for file in change)
    return next(label for label, most in SIZES.items() if most is None or lines <= most)


def breakdown(results: Results, labels: Mapping[int, str], order: Sequence[str] = ()) -> dict[str, Part]:
    """`labels` holds the part of each commit, by its position. Without an `order`, the largest parts come first."""
    largest = [label for label, _ in Counter(labels.values()).most_common(_MAX_PARTS)]
    members = defaultdict(list)
    for position, label in labels.items():
        members[label if label in largest else _OTHERS].append(position)
    return {
        label: Part(
            len(members[label]),
            {
                name: values([rows[at] for at in members[label]], list(METRICS))
                for name, rows in results.statistics.items()
            },
        )
        for label in (*(order or largest), _OTHERS)
        if label in members
    }


def matrix(confusion: Mapping[str, Mapping[str, int]]) -> Matrix:
    """Rare types, and those that a system made up, share one row and one column."""
    totals = Counter({label: sum(row.values()) for label, row in confusion.items()})
    kept = sorted(label for label, _ in totals.most_common(_MAX_TYPES))
    rows: dict[str, Counter[str]] = defaultdict(Counter)
    for label, row in confusion.items():
        for guess, count in row.items():
            rows[label if label in kept else _OTHERS][guess if guess in (*kept, "none") else _OTHERS] += count
    strays = [label for label in ("none", _OTHERS) if label not in kept and any(label in row for row in rows.values())]
    right = sum(row.get(label, 0) for label, row in confusion.items())
    ordered = {label: dict(rows[label]) for label in (*kept, _OTHERS) if label in rows}
    return Matrix(ordered, kept + strays, right / totals.total())
