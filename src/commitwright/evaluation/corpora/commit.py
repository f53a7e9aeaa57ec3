"""One commit of a corpus, and the filter that decides which commits a corpus includes."""

import hashlib
from collections import Counter
from dataclasses import dataclass, field

from commitwright.changes.diff import Change, printable, render, within
from commitwright.conventions import CONVENTIONS, split
from commitwright.conventions.message import is_bot
from commitwright.conventions.routine import is_routine
from commitwright.evaluation.corpora.spec import Filters

MAX_STORED_CHARS = 200_000

_DIGEST_CHARS = 20


@dataclass(frozen=True)
class Commit:
    id: str
    repo: str
    sha: str
    time: int
    message: str
    type: str
    scope: str
    diff: str
    digest: str
    body: str = ""
    """Without trailers. Only a git source gives it."""


@dataclass(frozen=True)
class CommitFilter:
    """Applies the filters, cheapest first. A dropped commit counts once, under the first filter that rejects it."""

    filters: Filters
    counts: Counter[str] = field(default_factory=Counter)

    def admits(self, subject: str, author: str, *, merge: bool = False, language: str | None = None) -> bool:
        """Applies the filters that need no diff."""
        rules = self.filters
        self.counts["read"] += 1
        return self._passes(
            merge=merge,
            language=bool(rules.language and language and language.lower() != rules.language.lower()),
            drop_bots=rules.drop_bots and is_bot(author),
            drop_routine=rules.drop_routine and is_routine(subject),
            format=not self._in_format(subject),
            max_message_tokens=_exceeds(len(subject.split()), rules.max_message_tokens),
        )

    def keep(self, repo: str, sha: str, time: int, subject: str, change: Change | None) -> Commit | None:
        """Applies the filters on the diff, and returns the commit if it passes. An unreadable `change` is None."""
        rules = self.filters
        files = change or ()
        if not self._passes(
            unreadable=change is None,
            empty=not files,
            max_files=_exceeds(len(files), rules.max_files),
            modified_only=rules.modified_only
            and not all(file.status == "modified" and file.has_edits for file in files),
        ):
            return None
        stored = within(files, MAX_STORED_CHARS)
        diff = render(stored)
        # A diff that was cut counts as too long, since its full length is unknown.
        cut = any(file.missing == "cut" for file in stored)
        if not self._passes(
            max_diff_chars=bool(rules.max_diff_chars and cut) or _exceeds(len(diff), rules.max_diff_chars)
        ):
            return None
        header = split(subject, rules.format or "free")
        return Commit(f"{repo}@{sha}", repo, sha, time, subject, header.type, header.scope, diff, _digest(stored))

    def _in_format(self, subject: str) -> bool:
        convention = CONVENTIONS[self.filters.format or "free"]
        header = convention.parse(subject)
        return header is not None and (not convention.TYPES or header.type in convention.TYPES)

    def _passes(self, **rejected: bool) -> bool:
        reason = next((name for name, failed in rejected.items() if failed), None)
        if reason:
            self.counts[reason] += 1
        return reason is None


def one_line(text: str) -> str:
    """The first line of a message from a data file. Unlike a subject read from git, it keeps its ticket numbers."""
    return " ".join(printable(text).strip().partition("\n")[0].split())


def _exceeds(size: int, limit: int | None) -> bool:
    return limit is not None and size > limit


def _digest(change: Change) -> str:
    """Equal for the same edit at another line number, as in a cherry-pick."""
    edits = [(file.old_path, file.path, file.added, file.removed) for file in change]
    return hashlib.sha256(repr(edits).encode()).hexdigest()[:_DIGEST_CHARS]
