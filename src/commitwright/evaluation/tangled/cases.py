"""Chooses neighbouring commits of one author, and makes one change of them."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import dropwhile, islice

from commitwright.changes.diff import Change, parse
from commitwright.changes.pending import pending_change
from commitwright.conventions.message import subject_line
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.own_commits import own_commits
from commitwright.evaluation.corpora.spec import Filters
from commitwright.git import trees
from commitwright.git.history import Entry, entries
from commitwright.git.repo import Repo
from commitwright.splitting.division import Division
from commitwright.splitting.hunks import Hunk
from commitwright.store import fingerprint

_RESERVED_COMMITS = 200
"""The newest eligible commits, on which messages are tuned and tested."""
_WINDOW = 1000
_MAX_DISTANCE = 4
"""How far apart in the log two neighbours may be. In some projects a bot commits after each person."""
_MAX_FILES, _MAX_HUNKS, _MAX_PATCH_CHARS = 30, 100, 60_000
_MIN_TELLING_CHARS = 20
"""A shorter subject, such as "fix typo", can stand in any text by chance."""


class Unusable(CommitwrightError):
    pass


@dataclass(frozen=True)
class Tangle:
    commits: tuple[Entry, ...]
    """Oldest first."""
    change: Change
    division: Division
    """Its hunks are in the order of paths and lines, which says nothing about their commits."""
    origins: dict[Hunk, int]
    """The place of each hunk's commit."""


def tangle(repo: Repo, commits: Sequence[Entry]) -> Tangle:
    """Applies the commits to the parent of the first. It writes trees into the repository."""
    tree = base = commits[0].parents[0]
    parts = []
    for commit in commits:
        parts.append(own := trees.compare(repo, commit.parents[0], commit.id))
        if len(own.pairs) > _MAX_FILES:
            raise Unusable("too large")
        applied = trees.tree_with(repo, tree, own.pairs)
        if trees.compare(repo, tree, applied).pairs != own.pairs:
            raise Unusable("needs a commit in between")
        tree = applied
    comparison = trees.compare(repo, base, tree)
    if not comparison.pairs:
        raise Unusable("overlapping")
    if len(comparison.pairs) > _MAX_FILES or len(comparison.pending.patch) > _MAX_PATCH_CHARS:
        raise Unusable("too large")
    change = pending_change(repo, comparison.pending, lambda change: change)
    division = Division(repo, comparison, change)
    if not 1 < len(division.hunks) <= _MAX_HUNKS:
        raise Unusable("too large" if division.hunks[1:] else "one hunk")
    changes = [parse(part.pending.patch) for part in parts]
    origins = {hunk: _origin(hunk, changes) for hunk in division.hunks}
    if len(set(origins.values())) < len(commits):
        raise Unusable("overlapping")
    return Tangle(tuple(commits), change, division, origins)


def choose(
    repo: Repo, revision: str, wanted: Mapping[str, Mapping[int, int]], dropped: Counter[str]
) -> dict[str, list[Tangle]]:
    """`wanted` says for each set how many cases should have so many commits. No commit is in two cases."""
    window = _window(repo, revision)
    sets: dict[str, list[Tangle]] = {name: [] for name in wanted}
    chosen: list[Tangle] = []
    for size in sorted({size for sizes in wanted.values() for size in sizes}, reverse=True):
        places = [name for name, sizes in wanted.items() for _ in range(sizes.get(size, 0))]
        for commits in sorted(_neighbours(window, size), key=lambda commits: fingerprint(commits[0].id, size)):
            if places and not any(commit in case.commits for case in chosen for commit in commits):
                try:
                    case = tangle(repo, commits)
                    if any(_shows(case, other) or _shows(other, case) for other in chosen):
                        raise Unusable("shows another case's message")
                except CommitwrightError as error:
                    dropped[str(error) if isinstance(error, Unusable) else "unreadable"] += 1
                else:
                    chosen.append(case)
                    sets[places.pop(0)].append(case)
    return sets


def quoting(repo: Repo, revision: str, commits: Sequence[Entry]) -> set[str]:
    """These commits, and all that repeat one's subject, as a cherry-pick or a revert does."""
    subjects, telling = {subject_line(commit.message) for commit in commits}, telling_subjects(commits)
    return {
        entry.id
        for entry in entries(repo, revision)
        if any(subject in entry.message for subject in telling) or subject_line(entry.message) in subjects
    }


def telling_subjects(commits: Sequence[Entry]) -> list[str]:
    return [subject for commit in commits if len(subject := subject_line(commit.message)) >= _MIN_TELLING_CHARS]


def _shows(case: Tangle, other: Tangle) -> bool:
    """As a changelog can."""
    return any(subject in case.division.comparison.pending.patch for subject in telling_subjects(other.commits))


def _window(repo: Repo, revision: str) -> list[Entry]:
    """Oldest first."""
    oldest_reserved = own_commits(repo, revision, _RESERVED_COMMITS, lambda _: ())[0][0].sha
    with closing(entries(repo, "--date-order", revision)) as log:
        return list(islice(dropwhile(lambda entry: entry.id != oldest_reserved, log), 1, _WINDOW + 1))[::-1]


def _neighbours(window: Sequence[Entry], size: int) -> Iterator[list[Entry]]:
    rules = CommitFilter(Filters(format=None, drop_bots=True, drop_routine=True))
    runs: dict[str, list[tuple[int, Entry]]] = {}
    for place, entry in enumerate(window):
        if len(entry.parents) == 1 and rules.admits(subject_line(entry.message), entry.author):
            run = runs.get(entry.author, [])
            runs[entry.author] = run = [*(run if run and place - run[-1][0] <= _MAX_DISTANCE else []), (place, entry)]
            if len(run) >= size:
                yield [commit for _, commit in run[-size:]]


def _origin(hunk: Hunk, changes: Sequence[Change]) -> int:
    """The one commit that changed the hunk's file, or else the one that made all of its edits."""
    paths = {hunk.file.path, hunk.file.old_path}
    files = {n: file for n, change in enumerate(changes) for file in change if paths & {file.path, file.old_path}}
    if len(files) > 1 and hunk.start:
        edits = _edits(hunk.lines)
        files = {n: file for n, file in files.items() if edits <= _edits(file.hunks.split("\n"))}
    if len(files) != 1:
        raise Unusable("overlapping")
    return next(iter(files))


def _edits(lines: Sequence[str]) -> set[str]:
    return {line for line in lines if line.startswith(("+", "-")) and re.search(r"\w", line)}
