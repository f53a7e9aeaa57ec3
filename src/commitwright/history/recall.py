"""Looks a change up in the history before it."""

import math
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import Any

from commitwright.changes.diff import Change
from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.words import words
from commitwright.classify import linear
from commitwright.classify.features import features, sample
from commitwright.classify.rules import intent_of, main_file
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.style import RECENT, Style, detect
from commitwright.conventions.tickets import take_ticket
from commitwright.git.repo import Repo
from commitwright.history.context import Context, Precedent
from commitwright.history.index import Index, Known, terms
from commitwright.history.labeller import MIN_LABELS, fit_model, usable_model
from commitwright.retrieve.bm25 import telling_terms

WINDOW = 1000
"""How many of the newest ancestors are indexed."""

_FORMAT = 1  # raise it whenever the index or the features change; the old folder is then dropped
_DATABASE = "commits.sqlite"
_SIMILAR, _SAME_FILES, _RECENT = 10, 5, 10


def window(repo: Repo, base: str) -> list[str]:
    return repo.run("rev-list", f"--max-count={WINDOW}", base, "--").split()


def index_folder(repo: Repo) -> Path:
    return repo.common_dir / "commitwright" / f"index-{_FORMAT}"


def index_state(repo: Repo, base: str | None) -> str:
    """In words. Changes nothing."""
    path = index_folder(repo) / _DATABASE
    if not path.exists():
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
    reading_seconds: float = math.inf
    notify: Callable[[str], None] = lambda _: None

    def recall(self, change: Change, base: str | None, author: str = "") -> Context:
        """Uses `base` and its ancestors, and nothing else."""
        if base is None:
            return without_history(change, self.fixed)
        try:
            return self._recall(change, base, author)
        except (sqlite3.Error, OSError, ValueError, TypeError, LookupError) as error:
            return self._recover(
                change, base, author, busy=getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY
            )

    def _recover(self, change: Change, base: str, author: str, busy: bool) -> Context:
        """The index is only a cache. A damaged one is rebuilt; one that is busy or read-only is done without."""
        import tempfile

        if not busy:
            _delete(self.folder)
            if not self.folder.exists() and os.access(self.repo.common_dir, os.W_OK):
                self.notify("the index was damaged, and is being rebuilt")
                return self._recall(change, base, author)
        with tempfile.TemporaryDirectory() as scratch:
            return replace(self, folder=Path(scratch))._recall(change, base, author)

    def _recall(self, change: Change, base: str, author: str) -> Context:
        ancestors = window(self.repo, base)
        if not self.folder.exists():
            for outdated in self.folder.parent.glob("index-*"):
                _delete(outdated)
            self.folder.mkdir(parents=True, exist_ok=True)
        part = sample(change)
        with closing(sqlite3.connect(self.folder / _DATABASE, timeout=3, isolation_level=None)) as db:
            db.execute("PRAGMA synchronous = OFF")
            db.execute("BEGIN IMMEDIATE")
            index = Index(db)
            known = index.mirror(self.repo, ancestors, time.monotonic() + self.reading_seconds)
            own = [commit.subject for commit in known if not commit.routine]
            style = detect(own[:RECENT], **self.fixed)
            context = _precedents(index, known, part)
            model = usable_model(self.folder, ancestors, style.convention, len(known))
            headers = {} if model else {item.row: header for item in known if (header := _label(style, item.subject))}
            stored = index.features() if len(headers) >= MIN_LABELS else {}
            db.execute("COMMIT")
        if len(headers := {row: header for row, header in headers.items() if row in stored}) >= MIN_LABELS:
            model = fit_model(self.folder, base, style.convention, len(known), headers, stored)
        context = replace(context, style=style, recent=tuple(take_ticket(line)[0] for line in own[:_RECENT]))
        return _labelled(
            context, change, part, linear.predict(model, [features(change, author, part)])[0] if model else None
        )


def _delete(folder: Path) -> None:
    import shutil

    shutil.rmtree(folder, ignore_errors=True)


def without_history(change: Change, fixed: Mapping[str, Any]) -> Context:
    return _labelled(Context(detect([], **fixed)), change, sample(change), None)


def _label(style: Style, subject: str) -> Header | None:
    header = style.parse(subject) if style.convention != "free" and style.follows(subject) else None
    return header if header and (not style.types or header.type in style.types) else None


def _precedents(index: Index, known: Sequence[Known], part: Change) -> Context:
    paths, lines = terms(part)
    counts = Counter([*paths, *paths, *lines])
    vocabulary = index.search.frequencies(counts)
    query = telling_terms(counts, vocabulary, len(known))
    scores = index.search.search(query, 4 * _SIMILAR)
    # About what the change would score against itself, which makes scores comparable between changes.
    ceiling = sum(2 * math.log(1 + len(known) / max(vocabulary[term].values())) for term in query) or 1
    touching = index.touching([file.old_path for file in part])

    def precedents(commits: Sequence[Known], limit: int) -> tuple[Precedent, ...]:
        distinct: dict[str, Precedent] = {}
        for commit in commits:
            if len(distinct) == limit:
                break
            similarity = round(min(1, scores.get(commit.row, 0) / ceiling), 4)
            line = take_ticket(commit.subject)[0]
            distinct.setdefault(line, Precedent(commit.sha, line, similarity))
        return tuple(distinct.values())

    found = sorted((commit for commit in known if commit.row in scores), key=lambda commit: -scores[commit.row])
    similar = precedents(found, _SIMILAR)
    same_files = precedents([commit for commit in known if commit.row in touching], _SAME_FILES)
    said = {word for precedent in (*similar, *same_files) for word in words(precedent.message)}
    vocabulary |= index.search.frequencies(said - counts.keys())
    return Context(similar=similar, same_files=same_files, commits=len(known), vocabulary=vocabulary)


def _labelled(context: Context, change: Change, part: Change, guess: linear.Guess | None) -> Context:
    """Adds the types and scopes that the style allows and the change bears out: the model's, then the rules'."""
    style, shown = (
        context.style,
        evidence(tuple(file for file in part if not file.by_tool), *(file.path for file in change)),
    )
    neighbours = [header for precedent in context.same_files if (header := _label(style, precedent.message))]
    area = PurePosixPath(main_file(change).path).stem
    by_rule = CONVENTIONS[style.convention].default_type(intent_of(part), area)
    mentioned = [scope for scope in style.scopes if set(words(scope)) <= set(words(main_file(change).path))]
    if guess is None:
        components = [header.type for header in neighbours] if style.convention == "component" else []
        guess = linear.Guess(components, [*(header.scope for header in neighbours), *mentioned])
    types = [kind for kind in (*guess.types, by_rule, *style.types) if not style.types or kind in style.types]
    scopes = [scope for scope in (*guess.scopes, "", *mentioned, area, *style.scopes) if allows_scope(style, scope)]

    def borne_out(labels: list[str]) -> tuple[str, ...]:
        return tuple(label for label in dict.fromkeys(labels) if not ungrounded(label.strip(":"), shown))[:3]

    return replace(context, types=borne_out(types) or (by_rule,), scopes=borne_out(scopes) or tuple(scopes[:1]))
