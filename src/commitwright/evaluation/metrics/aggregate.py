"""Scores with bootstrap intervals, and paired tests against a reference system."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from commitwright.evaluation.metrics.definitions import METRICS, Metric

Rows = Sequence[Mapping[str, Any]]
"""One system's statistics, a row for each message."""

_RESAMPLES = 1999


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
    return scores


def values(rows: Rows, names: Sequence[str]) -> dict[str, float]:
    """Point values alone, for summaries and breakdowns."""
    return {name: round(_value(metric, table), 3) for name, metric, table in _tables(rows) if name in names}


def _tables(rows: Rows) -> Iterator[tuple[str, Metric, NDArray[np.float64]]]:
    for name, metric in METRICS.items():
        if rows and all(row.get(metric.columns[0]) is not None for row in rows):
            yield name, metric, np.array([[row[column] for column in metric.columns] for row in rows], dtype=float)


def _value(metric: Metric, table: NDArray[np.float64]) -> float:
    return metric.formula(table.sum(axis=0).tolist(), len(table))


def _interval(metric: Metric, table: NDArray[np.float64]) -> tuple[float, float]:
    if (table == table[0]).all():
        return _value(metric, table), _value(metric, table)
    low, high = stats.bootstrap(
        (np.arange(len(table)),),
        lambda picked: _value(metric, table[picked]),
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
