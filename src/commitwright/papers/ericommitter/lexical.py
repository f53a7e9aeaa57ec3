"""Okapi BM25 over a fixed pool of diffs. Every weight is worked out once, so a query is one sparse product."""

from collections.abc import Iterable

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer

from commitwright.changes.words import words
from commitwright.papers.retrieval import MAX_DIFF_CHARS

_K1, _B = 1.5, 0.75
"""BM25's term-frequency saturation and length normalisation."""
_EPSILON = 0.25
"""A term that most diffs have would get a negative IDF, and gets this share of the mean IDF instead."""


def terms_of(diff: str) -> list[str]:
    return words(diff[:MAX_DIFF_CHARS])


class Lexical:
    def __init__(self, diffs: Iterable[str]) -> None:
        self._counter = CountVectorizer(analyzer=terms_of, dtype=np.float32)
        counts = self._counter.fit_transform(diffs).tocoo()
        document_frequency, lengths = np.bincount(counts.col), np.asarray(counts.sum(1)).ravel()
        idf = np.log((len(lengths) - document_frequency + 0.5) / (document_frequency + 0.5))
        idf[idf < 0] = _EPSILON * max(idf.mean(), 0)
        length_norm = _K1 * (1 - _B + _B * lengths / lengths.mean())
        counts.data *= idf[counts.col] * (_K1 + 1) / (counts.data + length_norm[counts.row])
        self._weights = counts.T.tocsr()

    def nearest(self, diff: str, count: int) -> list[int]:
        """Rows of the pool, the best first."""
        scores = (self._counter.transform([diff]) @ self._weights).toarray()[0]
        best = np.flatnonzero(scores >= np.partition(scores, -min(count, len(scores)))[-min(count, len(scores))])
        return list(best[np.argsort(-scores[best], kind="stable")][:count].tolist())
