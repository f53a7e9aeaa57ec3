"""Replays commits: each is looked up in its own ancestors, as it would have been on the day it was written."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commitwright.changes.diff import parse, render, within
from commitwright.conventions.message import subject_line
from commitwright.git.history import entries, patches
from commitwright.git.repo import Repo
from commitwright.history.context import Context
from commitwright.history.index import by_person
from commitwright.history.past import with_diffs
from commitwright.history.recall import Memory, window
from commitwright.retrieve.nngen import MAX_DIFF_CHARS, nearest
from commitwright.systems.case import Example


@dataclass(frozen=True)
class Replayed:
    context: Context
    neighbour: Example | None
    """NNGen's choice among the same ancestors."""


def replay(
    repo: Repo, commits: Sequence[tuple[str, str]], fixed: Mapping[str, Any], exclude: Sequence[str] = ()
) -> Iterator[Replayed]:
    """Takes pairs of commit id and diff, oldest first. The index is a new one, which grows commit by commit."""
    described = [next(entries(repo, "-1", commit)) for commit, _ in commits]
    bases = [entry.parents[0] if entry.parents else None for entry in described]
    neighbours = _neighbours(repo, bases, [diff for _, diff in commits])
    with tempfile.TemporaryDirectory() as scratch:
        memory = Memory(repo, Path(scratch) / "index", fixed)
        for (_, diff), entry, base, neighbour in zip(commits, described, bases, neighbours, strict=True):
            context = with_diffs(repo, memory.recall(parse(diff), base, entry.author), exclude)
            if neighbour and (header := context.style.parse(neighbour.message)):
                neighbour = Example(neighbour.id, neighbour.message, header.type, neighbour.diff)
            yield Replayed(context, neighbour)


def _neighbours(repo: Repo, bases: Sequence[str | None], diffs: Sequence[str]) -> list[Example | None]:
    windows = [window(repo, base) if base else [] for base in bases]
    ancestors = list(dict.fromkeys(commit for commits in windows for commit in commits))
    subjects = {
        entry.id: subject_line(entry.message)
        for start in range(0, len(ancestors), 500)
        for entry in entries(repo, "--no-walk=unsorted", *ancestors[start : start + 500])
        if by_person(entry)
    }
    pool = [
        Example(commit, subjects[commit], "", render(within(parse(patch), MAX_DIFF_CHARS))[:MAX_DIFF_CHARS])
        for commit, patch in patches(repo, list(subjects))
        if patch
    ]
    rows = {example.id: row for row, example in enumerate(pool)}
    allowed = [[rows[commit] for commit in commits if commit in rows] for commits in windows]
    queries = [render(within(parse(diff), MAX_DIFF_CHARS)) for diff in diffs]
    return [None if row is None else pool[row] for row in nearest([item.diff for item in pool], queries, allowed)]
