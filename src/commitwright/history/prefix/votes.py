"""Lets earlier commits vote for their labels, each weighted by how it resembles a change."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain
from operator import mul
from typing import NamedTuple

from commitwright.history.prefix.traits import Traits
from commitwright.history.prefix.weights import Evidence

Weights = dict[str, list[float]]
"""For each kind of resemblance, a weight for every example."""

_HALF_LIFE, _SHORT_HALF_LIFE, _BASE_WEIGHT = 100, 5, 0.15
_MIN_SHARE = 0.01
_SMOOTHING = 0.05
_MANY_EXAMPLES = 30
_KIND_POWER = 6


class Example(NamedTuple):
    type: str
    scope: str
    """The scope, or the component in a convention whose types are areas."""
    age: int
    """In commits."""
    traits: Traits


def resemblances(change: Traits, examples: Sequence[Example]) -> Weights:
    """The powers let a few close examples outvote many distant ones."""
    past = [example.traits for example in examples]
    recent = [_BASE_WEIGHT + 0.5 ** (example.age / _HALF_LIFE) for example in examples]
    place = _overlaps(change.places, [traits.places for traits in past])
    shape = _overlaps(change.shape, [traits.shape for traits in past])
    words = _overlaps(change.words, [traits.words for traits in past])
    norm = math.hypot(*change.usual)
    kind = [
        (sum(map(mul, change.usual, traits.usual)) / norm / math.hypot(*traits.usual)) ** _KIND_POWER for traits in past
    ]
    author = [bool(change.author) and traits.author == change.author for traits in past]
    near, alike = product(place, place, place, recent), product(shape, shape, kind, recent)
    return {
        "recent": recent,
        "latest": [0.5 ** (example.age / _SHORT_HALF_LIFE) for example in examples],
        "near": near,
        "alike": alike,
        "near and alike": product(place, place, alike),
        "same words": product(words, words, words, recent),
        "same words alike": product(words, words, alike),
        "author": product(author, recent),
        "author near": product(author, near),
        "author alike": product(author, alike),
    }


def product(*factors: Sequence[float]) -> list[float]:
    return list(map(math.prod, zip(*factors, strict=True)))


def positions(labels: Iterable[Iterable[str]]) -> dict[str, list[int]]:
    """For each label, the examples that have it."""
    found: dict[str, list[int]] = {}
    for position, own in enumerate(labels):
        for label in own:
            found.setdefault(label, []).append(position)
    return found


class Ballot:
    def __init__(self, weights: Weights) -> None:
        self._weights = weights
        self._totals = {name: sum(values) + _SMOOTHING for name, values in weights.items()}

    def share(self, resemblance: str, voters: Sequence[int]) -> float:
        return sum(map(self._weights[resemblance].__getitem__, voters)) / self._totals[resemblance]

    def evidence(self, voters: Sequence[int]) -> Evidence:
        """A share is given twice: as it is, and on a logarithmic scale that tells rare from unseen."""
        shares = {name: self.share(name, voters) for name in self._weights}
        return shares | {f"log {name}": log_share(share) for name, share in shares.items()}


def scarcity(examples: Sequence[Example]) -> float:
    """1 with no examples, and near 0 with many."""
    return _MANY_EXAMPLES / (_MANY_EXAMPLES + len(examples))


def log_share(share: float) -> float:
    """From 0 to about 1."""
    return math.log1p(share / _MIN_SHARE) / -math.log(_MIN_SHARE)


def _overlaps(wanted: Sequence[str], others: Sequence[Sequence[str]]) -> list[float]:
    """From 0 to 1. What few examples have counts most."""
    shared = list(map(frozenset(wanted).intersection, others))
    counts = Counter(chain.from_iterable(shared))
    rarity = {name: math.log(1 + len(others) / (1 + counts[name])) for name in wanted}
    total = sum(rarity.values())
    return [
        math.sqrt(math.fsum(map(rarity.__getitem__, common)) / total * len(common) / len(other)) if common else 0.0
        for common, other in zip(shared, others, strict=True)
    ]
