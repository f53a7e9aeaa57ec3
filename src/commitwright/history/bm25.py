"""BM25 on SQLite's FTS5, which opens at once and grows a row at a time."""

import json
import math
import sqlite3
from collections.abc import Iterable, Mapping, Sequence

_QUERY_TERMS = 40


class Bm25:
    """Documents are rows of named fields, each a list of lower-case words."""

    def __init__(self, db: sqlite3.Connection, weights: Mapping[str, float]) -> None:
        self._db, self._weights = db, weights

    def create(self) -> None:
        self._db.execute(f"CREATE VIRTUAL TABLE search USING fts5({', '.join(self._weights)}, tokenize = 'ascii')")
        self._db.execute("CREATE VIRTUAL TABLE vocabulary USING fts5vocab(search, col)")

    def add(self, row: int, fields: Mapping[str, Iterable[str]]) -> None:
        statement = f"INSERT INTO search (rowid, {', '.join(fields)}) VALUES (?{', ?' * len(fields)})"
        self._db.execute(statement, (row, *map(" ".join, fields.values())))

    def remove(self, rows: Iterable[int]) -> None:
        self._db.executemany("DELETE FROM search WHERE rowid = ?", ((row,) for row in rows))

    def frequencies(self, terms: Iterable[str]) -> dict[str, dict[str, int]]:
        """For each known term, the number of documents that have it in each field."""
        query = "SELECT term, col, doc FROM vocabulary WHERE term IN (SELECT value FROM json_each(?))"
        found: dict[str, dict[str, int]] = {}
        for term, field, count in self._db.execute(query, (json.dumps(list(terms)),)):
            found.setdefault(term, {})[field] = count
        return found

    def search(self, terms: Sequence[str], limit: int) -> dict[int, float]:
        """Rows and their scores, best first."""
        if not terms:
            return {}
        score = f"-bm25(search, {', '.join(map(str, self._weights.values()))})"
        query = f"SELECT rowid, {score} AS score FROM search WHERE search MATCH ? ORDER BY score DESC LIMIT ?"
        return dict(self._db.execute(query, (" OR ".join(f'"{term}"' for term in terms), limit)))


def top_terms(counts: Mapping[str, int], frequencies: Mapping[str, Mapping[str, int]], documents: int) -> list[str]:
    """The terms of a long query that are worth searching for, by TF-IDF."""

    def weight(term: str) -> float:
        return (1 + math.log(counts[term])) * math.log((documents + 1) / max(frequencies[term].values()))

    return sorted(sorted(counts.keys() & frequencies.keys()), key=weight, reverse=True)[:_QUERY_TERMS]
