"""Evaluates the boosted trees that `benchmarks/fit_ranker.py` fits, without importing a numeric library."""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

WEIGHTS = Path(__file__).with_name("weights.json")


@cache
def forests() -> dict[str, list[Any]]:
    """A tree is a number, or `[feature, threshold, at most, above]`."""
    return dict(json.loads(WEIGHTS.read_bytes()))


def total(forest: list[Any], features: Sequence[float]) -> float:
    result = 0.0
    for node in forest:
        while node.__class__ is list:
            node = node[2] if features[node[0]] <= node[1] else node[3]
        result += node
    return result
