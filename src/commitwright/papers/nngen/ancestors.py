"""NNGen in a replay: each commit's nearest neighbour among its own ancestors."""

from collections.abc import Container, Sequence

from commitwright.changes.diff import parse, render, within
from commitwright.changes.exclude import Exclusions
from commitwright.engine.example import Example
from commitwright.git.history import entries_of, patches
from commitwright.git.repo import Repo
from commitwright.history.index import ancestors_of
from commitwright.history.subjects import human_subjects
from commitwright.papers.nngen.search import nearest
from commitwright.papers.retrieval import MAX_DIFF_CHARS


def nearest_ancestors(
    repo: Repo, commits: Sequence[tuple[str, str]], exclusions: Exclusions, hidden: Container[str] = ()
) -> list[Example | None]:
    """Takes pairs of commit id and diff."""
    windows = ancestors_of(repo, [commit for commit, _ in commits], hidden)
    ancestors = list(dict.fromkeys(commit for window in windows for commit in window))
    subjects = human_subjects(entries_of(repo, ancestors))
    pool = [
        Example(commit, subjects[commit], "", render(within(change, MAX_DIFF_CHARS))[:MAX_DIFF_CHARS])
        for commit, patch in patches(repo, list(subjects))
        if (change := exclusions.visible(parse(patch or "")))
    ]
    rows = {example.id: row for row, example in enumerate(pool)}
    allowed = [[rows[commit] for commit in window if commit in rows] for window in windows]
    queries = [render(within(parse(diff), MAX_DIFF_CHARS)) for _, diff in commits]
    return [None if row is None else pool[row] for row in nearest([item.diff for item in pool], queries, allowed)]
