"""Looks a change up in the history before it."""

import json
import math
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from commitwright.changes.diff import Change, parse
from commitwright.changes.exclude import Exclusions
from commitwright.classify.features import sample
from commitwright.conventions.style import RECENT, detect
from commitwright.conventions.tickets import take_ticket
from commitwright.git.history import entries_of
from commitwright.git.repo import Repo
from commitwright.history.context import Context
from commitwright.history.index import Index
from commitwright.history.labeller import MIN_LABELS, fit_model, label_of, usable_model, with_labels
from commitwright.history.precedents import find_precedents

WINDOW = 1000
"""How many of the newest ancestors are indexed."""

_FORMAT = 2  # raise it whenever the index or the features change; the old folder is then dropped
_DATABASE = "commits.sqlite"
_RECENT = 10
_SECONDS_FOR_LOCK = 3
# Any other error of SQLite means that the file is damaged.
_UNAVAILABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
)


def window(repo: Repo, base: str) -> list[str]:
    return repo.run("rev-list", f"--max-count={WINDOW}", base, "--").split()


def ancestors_of(repo: Repo, commits: Sequence[str]) -> list[list[str]]:
    """The window that each commit had before it."""
    return [window(repo, entry.parents[0]) if entry.parents else [] for entry in entries_of(repo, commits)]


def index_folder(repo: Repo, exclusions: Exclusions) -> Path:
    """Other exclusions give another folder, whose making deletes this one with all that it had read."""
    return repo.common_dir / "commitwright" / f"index-{_FORMAT}-{zlib.crc32(ascii(exclusions.lists).encode()):08x}"


def index_state(repo: Repo, base: str | None) -> str:
    """In words. Changes nothing."""
    path = next(repo.common_dir.glob(f"commitwright/index-{_FORMAT}-*/{_DATABASE}"), None)
    if not path:
        return "not built yet; the next suggestion builds it"
    try:
        with closing(sqlite3.connect(path)) as db:
            stored = {sha for (sha,) in db.execute("SELECT sha FROM commits")}
    except sqlite3.Error:
        return "damaged or busy; the next suggestion rebuilds it if need be"
    wanted = window(repo, base) if base else []
    return f"holds {len(stored.intersection(wanted))} of the newest {len(wanted)} commits, in {path.parent}"


@dataclass(frozen=True)
class Memory:
    repo: Repo
    folder: Path
    fixed: Mapping[str, Any] = field(default_factory=dict)
    """The fields of the style that settings decide."""
    exclusions: Exclusions = field(default_factory=Exclusions)
    reading_seconds: float = math.inf
    notify: Callable[[str], None] = lambda _: None

    def recall(self, change: Change, base: str | None, author: str = "") -> Context:
        """Uses `base` and its ancestors, and nothing else."""
        if base is None:
            return without_history(change, self.fixed)
        try:
            try:
                return self._on_disk(change, base, author)
            except (sqlite3.DatabaseError, json.JSONDecodeError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _UNAVAILABLE:
                    raise
                self.notify("the index was damaged, and is being rebuilt")
                _delete(self.folder)
                return self._on_disk(change, base, author)
        except (sqlite3.OperationalError, OSError):
            return self._in_memory(change, base, author)

    def _on_disk(self, change: Change, base: str, author: str) -> Context:
        if not self.folder.exists():
            for outdated in self.folder.parent.glob("index-*"):
                if outdated != self.folder:
                    _delete(outdated)
            self.folder.mkdir(parents=True, exist_ok=True)
        return self._recall(self.folder / _DATABASE, self.folder, change, base, author)

    def _in_memory(self, change: Change, base: str, author: str) -> Context:
        """The index is only a cache, so one that is busy or cannot be written is done without."""
        import tempfile

        with suppress(sqlite3.OperationalError, OSError), tempfile.TemporaryDirectory() as scratch:
            return self._recall(":memory:", Path(scratch), change, base, author)
        return self._recall(":memory:", None, change, base, author)

    def _recall(self, database: Path | str, models: Path | None, change: Change, base: str, author: str) -> Context:
        """With no folder for `models`, rules give the type and the scope."""
        ancestors, part = window(self.repo, base), sample(change)
        with closing(sqlite3.connect(database, timeout=_SECONDS_FOR_LOCK, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            index = Index(db, self.exclusions)
            known = index.mirror(self.repo, ancestors, time.monotonic() + self.reading_seconds)
            own = [commit.subject for commit in known if not commit.routine]
            style = detect(own[:RECENT], **self.fixed)
            context = find_precedents(index, known, part)
            model = usable_model(models, ancestors, style.convention, len(known)) if models else None
            headers = {} if model else {item.row: header for item in known if (header := label_of(style, item.subject))}
            stored = index.features() if len(headers) >= MIN_LABELS else {}
            db.execute("COMMIT")
        if models and len(headers := {row: header for row, header in headers.items() if row in stored}) >= MIN_LABELS:
            model = fit_model(models, base, style.convention, len(known), headers, stored)
        context = replace(context, style=style, recent=tuple(take_ticket(line)[0] for line in own[:_RECENT]))
        return with_labels(context, change, part, author, model)


def recall_each(
    repo: Repo, commits: Sequence[tuple[str, str]], fixed: Mapping[str, Any], exclusions: Exclusions | None = None
) -> Iterator[Context]:
    """Takes pairs of commit id and diff, oldest first. The index is a new one, which grows commit by commit."""
    import tempfile

    described = list(entries_of(repo, [commit for commit, _ in commits]))
    with tempfile.TemporaryDirectory() as scratch:
        memory = Memory(repo, Path(scratch) / "index", fixed, exclusions or Exclusions())
        for (_, diff), entry in zip(commits, described, strict=True):
            yield memory.recall(parse(diff), entry.parents[0] if entry.parents else None, entry.author)


def _delete(folder: Path) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


def without_history(change: Change, fixed: Mapping[str, Any]) -> Context:
    return with_labels(Context(detect([], **fixed)), change, sample(change), "", None)
