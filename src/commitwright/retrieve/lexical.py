"""Okapi BM25 over a fixed pool of diffs. Every weight is worked out once, so a query is one sparse product."""

from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from commitwright.changes.words import words
from commitwright.retrieve import MAX_DIFF_CHARS

_SATURATION, _LENGTH_WEIGHT = 1.5, 0.75
_COMMON = 0.25
"""A term that most diffs have would count against a match, and gets this share of the mean rarity instead."""


def terms_of(diff: str) -> list[str]:
    return words(diff[:MAX_DIFF_CHARS])


class Lexical:
    def __init__(self, diffs: Iterable[str]) -> None:
        self._counter = CountVectorizer(analyzer=terms_of, dtype=np.float32)
        counts = self._counter.fit_transform(diffs).tocoo()
        holders, lengths = np.bincount(counts.col), np.asarray(counts.sum(1)).ravel()
        rarity = np.log((len(lengths) - holders + 0.5) / (holders + 0.5))
        rarity[rarity < 0] = _COMMON * max(rarity.mean(), 0)
        damping = _SATURATION * (1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths / lengths.mean())
        counts.data *= rarity[counts.col] * (_SATURATION + 1) / (counts.data + damping[counts.row])
        self._weights = counts.T.tocsr()

    def nearest(self, diff: str, count: int) -> list[int]:
        """Rows of the pool, the best first."""
        scores = (self._counter.transform([diff]) @ self._weights).toarray()[0]
        best = np.flatnonzero(scores >= np.partition(scores, -min(count, len(scores)))[-min(count, len(scores))])
        return list(best[np.argsort(-scores[best], kind="stable")][:count].tolist())
