"""An SQLite index of the newest ancestors of one commit.

Whatever is not among them is removed before a search, so no other branch and no later commit can sway a result,
not even through word frequencies.
"""

import json
import sqlite3
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from typing import NamedTuple

from commitwright.changes.diff import Change, parse
from commitwright.changes.exclude import Exclusions
from commitwright.changes.fingerprints import fingerprints
from commitwright.changes.words import words
from commitwright.conventions.message import body_of, written_line
from commitwright.conventions.routine import is_routine
from commitwright.git.history import Entry, entries_of, patches
from commitwright.git.repo import Repo
from commitwright.history.bm25 import Bm25
from commitwright.history.features import excerpt_of
from commitwright.history.prefix.traits import Traits, traits_of
from commitwright.history.subjects import human_subjects
from commitwright.patterns import lazy_regex

# The columns and their weights. `echo` holds the words that a subject shares with its change, only to count them.
_FIELDS = {"paths": 2.0, "lines": 1.0, "subject": 1.0, "echo": 0.0}
_TABLES = (
    "CREATE TABLE commits (row INTEGER PRIMARY KEY, sha TEXT UNIQUE, subject TEXT, routine INTEGER,"
    " author TEXT, has_body INTEGER)",
    "CREATE TABLE bodies (row INTEGER PRIMARY KEY, body TEXT)",
    "CREATE TABLE traits (row INTEGER PRIMARY KEY, json TEXT)",
    "CREATE TABLE touched (path TEXT, row INTEGER, PRIMARY KEY (path, row)) WITHOUT ROWID",
    "CREATE TABLE fingerprints (fingerprint INTEGER, row INTEGER, line TEXT, PRIMARY KEY (fingerprint, row))"
    " WITHOUT ROWID",
)
_SQUASHED_SUBJECTS = lazy_regex(r"\* .+\n\n(?:.*\n)*?\* ")
"""The list that GitHub makes of a pull request's commits, which no author would write."""
_BODY_CHARS = 1000
_RECENT_FOR_REVERTS = 100
_RECENT_FOR_BOTS = 20  # their patches are long, and are read only to recognise a revert
_MAX_PATCH_BYTES = 1 << 20  # a larger commit gives only its subject, so that none can hold up a run


class _Step(NamedTuple):
    """How many commits one run reads: the fewest in any case, and more while the seconds last."""

    fewest: int
    most: int
    seconds: float


_FIRST_STEP, _LATER_STEP = _Step(100, 400, 0.4), _Step(25, 200, 0.13)


class IndexedCommit(NamedTuple):
    row: int
    sha: str
    subject: str
    routine: bool
    author: str
    has_body: bool


class CommitDatabase:
    def __init__(self, db: sqlite3.Connection, exclusions: Exclusions) -> None:
        """The caller holds the write lock for as long as it uses the index."""
        self._db, self._exclusions, self.search = db, exclusions, Bm25(db, _FIELDS)
        if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
            for statement in _TABLES:
                db.execute(statement)
            self.search.create()

    def sync(self, repo: Repo, window: Sequence[str], deadline: float, in_steps: bool) -> list[IndexedCommit]:
        """Updates the index to the window, and returns its commits that have a subject, in the window's order.

        The newest are read first. Those beyond the deadline, or beyond one step, are left for the next run.
        """
        stored = {row[1]: IndexedCommit._make(row) for row in self._db.execute("SELECT * FROM commits")}
        self._remove([stored[sha].row for sha in stored.keys() - set(window)])
        missing = [sha for sha in window if sha not in stored]
        newest = window[:_RECENT_FOR_BOTS]
        if in_steps:
            step = _FIRST_STEP if len(window) - len(missing) < _FIRST_STEP.fewest else _LATER_STEP
            step_end = min(deadline, time.monotonic() + step.seconds)
            self._read(repo, missing[: step.fewest], newest, deadline)
            if time.monotonic() < step_end:
                self._read(repo, missing[step.fewest : step.most], newest, step_end)
        else:
            self._read(repo, missing, newest, deadline)
        stored |= self._commits(missing)
        return [stored[sha] for sha in window if sha in stored and stored[sha].subject]

    def touching(self, paths: Sequence[str]) -> Counter[int]:
        """For each row, how many of the paths it changed."""
        query = "SELECT row FROM touched WHERE path IN (SELECT value FROM json_each(?))"
        return Counter(row for (row,) in self._db.execute(query, (json.dumps(paths),)))

    def rows_on(self, path: str) -> set[int]:
        """The commits that changed a file, or anything in a folder if the path ends with a slash."""
        last = f"{path}\U0010ffff" if path.endswith("/") else path
        return {row for (row,) in self._db.execute("SELECT row FROM touched WHERE path BETWEEN ? AND ?", (path, last))}

    def undone_by(self, change: Change, window: Sequence[str]) -> tuple[str, str] | None:
        """The id and first line of the newest recent commit whose exact opposite the change is."""
        query = (
            "SELECT sha, line FROM fingerprints JOIN commits USING (row)"
            " WHERE fingerprint IN (SELECT value FROM json_each(?))"
        )
        lines = dict(self._db.execute(query, (json.dumps(fingerprints(change, undone=True)),)))
        return next(((sha, lines[sha]) for sha in window[:_RECENT_FOR_REVERTS] if sha in lines), None)

    def body(self, row: int) -> str:
        found = self._db.execute("SELECT body FROM bodies WHERE row = ?", (row,)).fetchone()
        return str(found[0]) if found else ""

    def traits(self, rows: Sequence[int]) -> dict[int, Traits]:
        # A zeroed record reads as NULL, which must fail as bad JSON does.
        query = "SELECT row, ifnull(json, '') FROM traits WHERE row IN (SELECT value FROM json_each(?))"
        return {row: Traits(*json.loads(text)) for row, text in self._db.execute(query, (json.dumps(rows),))}

    def _commits(self, shas: Sequence[str]) -> dict[str, IndexedCommit]:
        query = "SELECT * FROM commits WHERE sha IN (SELECT value FROM json_each(?))"
        return {row[1]: IndexedCommit._make(row) for row in self._db.execute(query, (json.dumps(shas),))}

    def _read(self, repo: Repo, commits: Sequence[str], newest: Sequence[str], deadline: float) -> None:
        """Merges and bots are stored without a subject, so as not to be read again."""
        entries = {entry.id: entry for entry in entries_of(repo, commits)}
        subjects = human_subjects(entries.values())
        wanted = {sha: None for sha in entries if sha in subjects or (sha in newest and len(entries[sha].parents) == 1)}
        self._db.executemany("INSERT INTO commits (sha) VALUES (?)", ((sha,) for sha in entries if sha not in wanted))
        with closing(patches(repo, list(wanted), deadline, _MAX_PATCH_BYTES)) as found:
            for sha, patch in found:
                self._add(entries[sha], subjects.get(sha, ""), parse(patch or ""))

    def _add(self, entry: Entry, subject: str, whole: Change) -> None:
        """The subject of a commit to excluded files alone describes them, so it is left out too."""
        change = self._exclusions.visible(whole)
        if whole and not change:
            subject = ""
        body = body_of(entry.message)[:_BODY_CHARS]
        body = "" if _SQUASHED_SUBJECTS.match(body) else body
        values = entry.id, subject, is_routine(subject), person(entry.author), bool(body)
        row = self._db.execute("INSERT INTO commits VALUES (NULL, ?, ?, ?, ?, ?)", values).lastrowid or 0
        if change and len(change) == len(whole):  # a body may tell what an excluded file holds
            if body and subject:
                self._db.execute("INSERT INTO bodies VALUES (?, ?)", (row, body))
            if entry.parents and (line := written_line(entry.message)):
                marks = ((fingerprint, row, line) for fingerprint in fingerprints(change))
                self._db.executemany("INSERT OR IGNORE INTO fingerprints VALUES (?, ?, ?)", marks)
        if change and subject:
            excerpt = excerpt_of(change)
            paths, lines = terms(excerpt)
            subject_words = words(subject)
            shared = sorted(set(subject_words) & {*paths, *lines})
            self.search.add(row, {"paths": paths, "lines": lines, "subject": subject_words, "echo": shared})
            traits = traits_of(change, excerpt, entry.author, subject)
            self._db.execute("INSERT INTO traits VALUES (?, ?)", (row, json.dumps(traits)))
            self._db.executemany("INSERT OR IGNORE INTO touched VALUES (?, ?)", ((file.path, row) for file in excerpt))

    def _remove(self, rows: list[int]) -> None:
        if rows:
            self.search.remove(rows)
            for table in ("commits", "bodies", "traits", "touched", "fingerprints"):
                self._db.execute(
                    f"DELETE FROM {table} WHERE row IN (SELECT value FROM json_each(?))", (json.dumps(rows),)
                )


def person(author: str) -> str:
    """The name in `Name <address>`, since people commit under several addresses."""
    return author.partition(" <")[0].casefold()


def terms(excerpt: Change) -> tuple[list[str], list[str]]:
    """The words of a change's paths, and of the lines it edits."""
    edited = (line for file in excerpt if not file.by_tool for line in (*file.added, *file.removed, *file.lines("@")))
    return words(" ".join(file.path for file in excerpt)), words("\n".join(edited))
