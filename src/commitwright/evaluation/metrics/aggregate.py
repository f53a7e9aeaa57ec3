"""Scores with bootstrap intervals, and paired tests against a reference system."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean, stdev
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from commitwright.evaluation.metrics.definitions import METRICS, Metric
from commitwright.evaluation.metrics.statistics import FURTHER_REPEATS

Rows = Sequence[Mapping[str, Any]]
"""One system's statistics, a row for each message."""

_RESAMPLES = 1999


@dataclass(frozen=True)
class Difference:
    """Of two sets of messages for the same commits. The interval is that of the first's score minus the second's."""

    n: int
    first: float
    second: float
    ci_low: float
    ci_high: float
    p_value: float

    def __str__(self) -> str:
        return f"{self.first - self.second:+z.2f} ({self.ci_low:z.2f} to {self.ci_high:z.2f})"


def aggregate(rows: Rows, reference: Rows | None = None) -> dict[str, Any]:
    """`reference` holds the same commits in the same order."""
    scores: dict[str, Any] = {"n": len(rows)}
    theirs = {name: table for name, _, table in _tables(reference or [])}
    for name, metric, table in _tables(rows):
        low, high = _interval(metric, table)
        score = {"value": _value(metric, table), "ci_low": low, "ci_high": high}
        if name in theirs and not metric.diagnostic:
            score["p_value"] = _p_value(metric, table, theirs[name])
        scores[name] = {key: round(value, 4) for key, value in score.items()} | {"signature": metric.signature}
    for name, spread in _spreads(rows).items():
        scores[name]["repeats"] = spread
    return scores


def difference(metric: Metric, first: Rows, second: Rows) -> Difference | None:
    """Both hold the same commits in the same order. None if one of them lacks the metric."""
    ours, theirs = _table(metric, first), _table(metric, second)
    if ours is None or theirs is None:
        return None
    low, high = _bootstrap(len(ours), lambda picked: _value(metric, ours[picked]) - _value(metric, theirs[picked]))
    figures = _value(metric, ours), _value(metric, theirs), low, high, _p_value(metric, ours, theirs)
    return Difference(len(ours), *(round(figure, 4) for figure in figures))


def values(rows: Rows, names: Sequence[str]) -> dict[str, float]:
    """Point values alone, for summaries and breakdowns."""
    return {name: round(_value(metric, table), 3) for name, metric, table in _tables(rows) if name in names}


def _spreads(rows: Rows) -> dict[str, dict[str, Any]]:
    """Each metric in every repeat, with the mean and the standard deviation. Empty for a run without repeats."""
    further = zip(*(json.loads(row.get(FURTHER_REPEATS) or "[]") for row in rows), strict=True)
    if not (repeats := [values(some, list(METRICS)) for some in further]):
        return {}
    series = {name: [first, *(found[name] for found in repeats)] for name, first in values(rows, list(METRICS)).items()}
    return {
        name: {"values": found, "mean": round(fmean(found), 4), "sd": round(stdev(found), 4)}
        for name, found in series.items()
    }


def _tables(rows: Rows) -> Iterator[tuple[str, Metric, NDArray[np.float64]]]:
    return ((name, metric, table) for name, metric in METRICS.items() if (table := _table(metric, rows)) is not None)


def _table(metric: Metric, rows: Rows) -> NDArray[np.float64] | None:
    if not rows or any(row.get(metric.columns[0]) is None for row in rows):
        return None
    return np.array([[row[column] for column in metric.columns] for row in rows], dtype=float)


def _value(metric: Metric, table: NDArray[np.float64]) -> float:
    return metric.formula(table.sum(axis=0).tolist(), len(table))


def _interval(metric: Metric, table: NDArray[np.float64]) -> tuple[float, float]:
    if (table == table[0]).all():
        return _value(metric, table), _value(metric, table)
    return _bootstrap(len(table), lambda picked: _value(metric, table[picked]))


def _bootstrap(count: int, statistic: Callable[[NDArray[np.intp]], float]) -> tuple[float, float]:
    """The 95% interval of a statistic of the commits at the given positions."""
    if count < 2:
        return (statistic(np.arange(count)),) * 2
    low, high = stats.bootstrap(
        (np.arange(count),),
        statistic,
        n_resamples=_RESAMPLES,
        vectorized=False,
        method="percentile",
        rng=np.random.default_rng(0),
    ).confidence_interval
    return float(low), float(high)


def _p_value(metric: Metric, ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> float:
    """Two-sided approximate randomisation: each commit's two messages swap systems at random."""
    if len(ours) < 2:
        return 1.0
    both, rows = np.vstack([ours, theirs]), np.arange(len(ours))
    test = stats.permutation_test(
        (rows, rows + len(ours)),
        lambda left, right: _value(metric, both[left]) - _value(metric, both[right]),
        permutation_type="samples",
        n_resamples=_RESAMPLES,
        vectorized=False,
        rng=np.random.default_rng(0),
    )
    return float(test.pvalue)
