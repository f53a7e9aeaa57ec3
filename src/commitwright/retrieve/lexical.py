"""BM25 over a pool of diffs."""

import sqlite3
from collections import Counter
from collections.abc import Iterable

from commitwright.changes.words import words
from commitwright.retrieve import MAX_DIFF_CHARS
from commitwright.retrieve.bm25 import Bm25, telling_terms


def terms_of(diff: str) -> list[str]:
    return words(diff[:MAX_DIFF_CHARS])


class Lexical:
    def __init__(self, diffs: Iterable[str]) -> None:
        self._search = Bm25(sqlite3.connect(""), {"diff": 1.0})
        self._search.create()
        self._size, counts = 0, Counter[str]()
        for terms in map(terms_of, diffs):
            self._search.add(self._size, {"diff": terms})
            counts.update(set(terms))
            self._size += 1
        self._frequencies = {term: {"diff": count} for term, count in counts.items()}

    def nearest(self, diff: str, count: int) -> list[int]:
        """Rows of the pool, the best first. Only the query's most telling terms are looked up."""
        return list(self._search.search(telling_terms(Counter(terms_of(diff)), self._frequencies, self._size), count))
