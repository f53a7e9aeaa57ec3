"""Stores and evaluates the boosted trees that `benchmarks/fit_ranker.py` fits, without importing a numeric library."""

import json
import sys
from collections.abc import Mapping
from functools import cache
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from commitwright import disk
from commitwright.errors import CommitwrightError

WEIGHTS = Path(__file__).with_name("weights.json")

Features = dict[str, float]


class Forest(NamedTuple):
    features: list[str]
    """The names of the features that the trees were fitted on, in order."""
    trees: list[Any]
    """A tree is a leaf's value, or `[index in features, threshold, tree if at most that, tree if above it]`."""

    def predict(self, features: Features) -> float:
        if list(features) != self.features:
            raise self._mismatch(features)
        values, result = list(features.values()), 0.0
        for node in self.trees:
            while type(node) is list:
                index, threshold, at_most, above = node
                node = at_most if values[index] <= threshold else above
            result += node
        return result

    def _mismatch(self, features: Features) -> CommitwrightError:
        pairs = zip_longest(self.features, features, fillvalue="no feature")
        stored, computed = next((stored, computed) for stored, computed in pairs if stored != computed)
        return CommitwrightError(
            f"the draft's {WEIGHTS.name} has '{stored}' where the code computes '{computed}':"
            " reinstall Commitwright, or run benchmarks/fit_ranker.py if you changed the features"
        )


@cache
def load(path: Path = WEIGHTS) -> dict[str, Forest]:
    """The `words` and the `subjects` forest. Names are interned, since every prediction compares them."""
    stored = json.loads(path.read_bytes())
    return {name: Forest(list(map(sys.intern, item["features"])), item["trees"]) for name, item in stored.items()}


def save(forests: Mapping[str, Forest], path: Path) -> None:
    stored = {name: forest._asdict() for name, forest in forests.items()}
    disk.write(path, json.dumps(stored, separators=(",", ":")) + "\n")
    load.cache_clear()
