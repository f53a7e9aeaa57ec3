"""Replays commits: each is looked up in its own ancestors, as it would have been on the day it was written."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from commitwright.changes.diff import parse, render, within
from commitwright.conventions.message import subject_line
from commitwright.git.history import entries_of, patches
from commitwright.git.repo import Repo
from commitwright.history.context import Context
from commitwright.history.index import by_person
from commitwright.history.recall import ancestors_of, recall_each
from commitwright.retrieve import MAX_DIFF_CHARS
from commitwright.retrieve.nngen import nearest
from commitwright.systems.case import Example


@dataclass(frozen=True)
class Replayed:
    context: Context
    neighbour: Example | None
    """NNGen's choice among the same ancestors."""


def replay(repo: Repo, commits: Sequence[tuple[str, str]], fixed: Mapping[str, Any]) -> Iterator[Replayed]:
    """Takes pairs of commit id and diff, oldest first."""
    neighbours = _neighbours(repo, [commit for commit, _ in commits], [diff for _, diff in commits])
    for context, neighbour in zip(recall_each(repo, commits, fixed), neighbours, strict=True):
        if neighbour and (header := context.style.parse(neighbour.message)):
            neighbour = Example(neighbour.id, neighbour.message, header.type, neighbour.diff)
        yield Replayed(context, neighbour)


def _neighbours(repo: Repo, commits: Sequence[str], diffs: Sequence[str]) -> list[Example | None]:
    windows = ancestors_of(repo, commits)
    ancestors = list(dict.fromkeys(commit for commits in windows for commit in commits))
    subjects = {entry.id: subject_line(entry.message) for entry in entries_of(repo, ancestors) if by_person(entry)}
    pool = [
        Example(commit, subjects[commit], "", render(within(parse(patch), MAX_DIFF_CHARS))[:MAX_DIFF_CHARS])
        for commit, patch in patches(repo, list(subjects))
        if patch
    ]
    rows = {example.id: row for row, example in enumerate(pool)}
    allowed = [[rows[commit] for commit in commits if commit in rows] for commits in windows]
    queries = [render(within(parse(diff), MAX_DIFF_CHARS)) for diff in diffs]
    return [None if row is None else pool[row] for row in nearest([item.diff for item in pool], queries, allowed)]
