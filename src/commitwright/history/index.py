"""Looks a change up in the history before it."""

import json
import math
import sqlite3
import time
import zlib
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from commitwright.changes.diff import Change, parse
from commitwright.changes.exclude import Exclusions
from commitwright.conventions.reverts import revert_line
from commitwright.conventions.style import RECENT, detect
from commitwright.conventions.tickets import take_ticket
from commitwright.git.history import entries_of, window_command
from commitwright.git.repo import Repo
from commitwright.history.context import Context, Revert
from commitwright.history.database import CommitDatabase
from commitwright.history.examples import with_examples
from commitwright.history.features import excerpt_of
from commitwright.history.precedents import find_precedents
from commitwright.history.prefix import examples_in, with_labels
from commitwright.history.prefix.traits import traits_of

_FORMAT = 6  # raise it whenever the index or prefix/weights.json changes; the old folder is then dropped
_DATABASE = "commits.sqlite"
_RECENT_EXAMPLES = 10
_SECONDS_FOR_LOCK = 3
# SQLite's message quotes a damaged schema, and Python then fails to decode the message.
_DAMAGE_ERRORS = (sqlite3.DatabaseError, json.JSONDecodeError, UnicodeDecodeError)
_PRIMARY_CODE_MASK = 0xFF
_UNAVAILABLE = (
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_CANTOPEN,
)


def window(repo: Repo, base: str, hidden: Container[str] = ()) -> list[str]:
    return [commit for commit in repo.run(*window_command(base)).split() if commit not in hidden]


def ancestors_of(repo: Repo, commits: Sequence[str], hidden: Container[str] = ()) -> list[list[str]]:
    """The window that each commit had before it."""
    return [window(repo, entry.parents[0], hidden) if entry.parents else [] for entry in entries_of(repo, commits)]


def index_folder(repo: Repo, exclusions: Exclusions) -> Path:
    """Each set of exclusions has its own folder. Creating one deletes the others, which may hold excluded text."""
    return repo.common_dir / "commitwright" / f"index-{_FORMAT}-{zlib.crc32(ascii(exclusions.lists).encode()):08x}"


def index_state(repo: Repo, base: str | None) -> str:
    """A description for `doctor`. The index is not changed."""
    path = next(repo.common_dir.glob(f"commitwright/index-{_FORMAT}-*/{_DATABASE}"), None)
    if not path:
        return "not built yet; the next suggestion builds it"
    try:
        with closing(sqlite3.connect(path)) as db:
            stored = {sha for (sha,) in db.execute("SELECT sha FROM commits")}
    except _DAMAGE_ERRORS:
        return "damaged or busy; the next suggestion rebuilds it if need be"
    wanted = window(repo, base) if base else []
    return f"holds {len(stored.intersection(wanted))} of the newest {len(wanted)} commits, in {path.parent}"


class HistoryIndex(NamedTuple):
    repo: Repo
    folder: Path
    fixed: Mapping[str, Any] = {}
    """The fields of the style that settings decide."""
    exclusions: Exclusions = Exclusions()
    reading_seconds: float = math.inf
    notify: Callable[[str], None] = lambda _: None
    hidden: Container[str] = ()
    """Commits that are treated as if they had never been made."""
    in_steps: bool = False
    """Whether a query reads only some of the commits that are missing, and leaves the rest to later ones."""

    def query(self, change: Change, base: str | None, author: str = "") -> Context:
        """Uses `base` and its ancestors, and nothing else."""
        if base is None:
            return without_history(change, self.fixed)
        try:
            try:
                return self._on_disk(change, base, author)
            except _DAMAGE_ERRORS as error:
                if not _means_damage(error):
                    raise
                self.notify("the index was damaged, and is being rebuilt")
                _delete(self.folder)
                return self._on_disk(change, base, author)
        except (sqlite3.OperationalError, OSError):
            # The index is only a cache, so one that is busy or cannot be written is done without.
            return self._query(":memory:", change, base, author)

    def _on_disk(self, change: Change, base: str, author: str) -> Context:
        if not self.folder.exists():
            for outdated in self.folder.parent.glob("index-*"):
                if outdated != self.folder:
                    _delete(outdated)
            self.folder.mkdir(parents=True, exist_ok=True)
        return self._query(self.folder / _DATABASE, change, base, author)

    def _query(self, database: Path | str, change: Change, base: str, author: str) -> Context:
        self.repo.prefetch(*window_command(base))
        excerpt = excerpt_of(change)
        traits = traits_of(change, excerpt, author)
        ancestors = window(self.repo, base, self.hidden)
        with closing(sqlite3.connect(database, timeout=_SECONDS_FOR_LOCK, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            index = CommitDatabase(db, self.exclusions)
            indexed = index.sync(self.repo, ancestors, time.monotonic() + self.reading_seconds, self.in_steps)
            subjects = [commit.subject for commit in indexed if not commit.routine]
            style = detect(subjects[:RECENT], **self.fixed)
            context = replace(find_precedents(index, indexed, excerpt), style=style)
            context = with_examples(context, index, indexed, excerpt, author)
            same_files = index.touching([file.old_path for file in excerpt])
            labelled = examples_in(style, {commit.row: commit.subject for commit in indexed}, same_files, index.traits)
            undone = index.undone_by(change, ancestors)
            db.execute("COMMIT")
        if undone:
            line = revert_line(undone[1], (commit.subject for commit in indexed), style)
            context = replace(context, reverted=Revert(*undone, line))
        context = replace(context, recent=tuple(take_ticket(line)[0] for line in subjects[:_RECENT_EXAMPLES]))
        return with_labels(context, change, excerpt, traits, labelled)


def query_each(
    repo: Repo,
    commits: Sequence[tuple[str, str]],
    fixed: Mapping[str, Any],
    exclusions: Exclusions | None = None,
    hidden: Container[str] = (),
) -> Iterator[Context]:
    """Takes pairs of commit id and diff, oldest first. The index is a new one, which grows commit by commit."""
    import tempfile

    described = list(entries_of(repo, [commit for commit, _ in commits]))
    with tempfile.TemporaryDirectory() as scratch:
        index = HistoryIndex(repo, Path(scratch) / "index", fixed, exclusions or Exclusions(), hidden=hidden)
        for (_, diff), entry in zip(commits, described, strict=True):
            yield index.query(parse(diff), entry.parents[0] if entry.parents else None, entry.author)


def _means_damage(error: Exception) -> bool:
    """Rebuilding helps neither a file that cannot be reached, nor a mistake in how we call SQLite."""
    is_unavailable = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE_MASK in _UNAVAILABLE
    return not (is_unavailable or isinstance(error, sqlite3.ProgrammingError))


def _delete(folder: Path) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


def without_history(change: Change, fixed: Mapping[str, Any]) -> Context:
    excerpt = excerpt_of(change)
    return with_labels(Context(detect([], **fixed)), change, excerpt, traits_of(change, excerpt, ""), [])
