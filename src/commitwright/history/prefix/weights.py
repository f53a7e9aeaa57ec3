"""Evaluates the weights that ship with the package. `benchmarks/fit_prefix.py` fits them."""

import json
import math
from collections.abc import Container, Mapping, Sequence
from functools import cache
from operator import mul
from pathlib import Path
from typing import Any

from commitwright.history.features import Features

WEIGHTS = Path(__file__).with_name("weights.json")
BIAS = ""  # stored as a feature without a name

Evidence = dict[str, float]
"""What speaks for or against one candidate."""

_WORDS_NORM, _WORDS_SMOOTHING = 3, 4


@cache
def shipped() -> dict[str, Any]:
    weights: dict[str, Any] = json.loads(WEIGHTS.read_bytes())
    return weights


def usual_types(features: Features) -> dict[str, float]:
    """How likely each Angular type is for such a change, in projects at large."""
    model = shipped()["usual"]
    values = vector(features, model["rows"]) | {BIAS: 1.0}
    # A row is text, so that only those of this change are parsed.
    columns = zip(*(map(float, model["rows"][name].split()) for name in values), strict=True)
    return _softmax(
        {kind: sum(map(mul, values.values(), column)) for kind, column in zip(model["types"], columns, strict=True)}
    )


def vector(features: Features, vocabulary: Container[str]) -> dict[str, float]:
    """The words of a diff are scaled together, so that a long one does not drown its paths and shape."""
    known = [name for name in features if name in vocabulary]
    scale = _WORDS_NORM / math.sqrt(sum(name[0] == "w" for name in known) + _WORDS_SMOOTHING)
    return {name: scale if name[0] == "w" else 1.0 for name in known}


def ranked(ranker: str, candidates: Mapping[str, Evidence]) -> list[str]:
    """The likeliest first. A ranker is a neural network with one hidden layer."""
    network = shipped()[ranker]
    return sorted(
        candidates, key=lambda name: -_score(network, [*map(candidates[name].__getitem__, network["inputs"]), 1])
    )


def _score(network: Mapping[str, Any], inputs: Sequence[float]) -> float:
    hidden = [math.tanh(sum(map(mul, inputs, unit))) for unit in network["hidden"]]
    return float(sum(map(mul, [*hidden, *inputs], network["output"])))


def _softmax(scores: Mapping[str, float]) -> dict[str, float]:
    highest = max(scores.values(), default=0)
    odds = {name: math.exp(score - highest) for name, score in scores.items()}
    total = sum(odds.values())
    return {name: value / total for name, value in odds.items()}
