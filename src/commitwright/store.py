"""A durable map from the hash of a request to its result, shared safely between threads and processes."""

import hashlib
import json
import sqlite3
import threading
from collections.abc import Iterable
from pathlib import Path

from commitwright.errors import CommitwrightError

FORMAT = 1


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Store:
    def __init__(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        self._lock = threading.Lock()
        try:
            self._db = sqlite3.connect(path, timeout=60, check_same_thread=False)
            if self._db.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
                raise CommitwrightError(f"{path} was written by a newer Commitwright: upgrade to read it")
            self._db.executescript(
                f"""PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA user_version = {FORMAT};
                CREATE TABLE IF NOT EXISTS entries (key TEXT PRIMARY KEY, value BLOB NOT NULL)"""
            )
        except sqlite3.OperationalError as error:
            raise CommitwrightError(f"cannot open {path} ({error}); is its disk full, or read-only?") from error
        except sqlite3.DatabaseError as error:
            raise CommitwrightError(f"cannot open {path} ({error}); move it away to start an empty one") from error

    def get(self, key: str) -> bytes | None:
        with self._lock:
            row = self._db.execute("SELECT value FROM entries WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put(self, entries: Iterable[tuple[str, bytes]]) -> None:
        with self._lock, self._db:
            self._db.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?)", entries)

    def close(self) -> None:
        self._db.close()
