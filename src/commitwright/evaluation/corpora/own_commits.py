"""A repository's newest commits, as `eval` and `tune` take them."""

from collections.abc import Callable
from dataclasses import replace

from commitwright.changes.diff import Change, parse, render
from commitwright.evaluation.corpora.commit import Commit, CommitFilter
from commitwright.evaluation.corpora.git_reader import read_git
from commitwright.evaluation.corpora.spec import Filters
from commitwright.git.repo import Repo


def own_commits(
    repo: Repo, rev: str, count: int, visible: Callable[[Change], Change]
) -> tuple[list[Commit], list[Change]]:
    """Those by people, oldest first, without routine ones and without excluded paths."""
    tip = repo.resolve(rev)
    commit_filter = CommitFilter(Filters(format=None, drop_bots=True, drop_routine=True, newest=count))
    commits = list(read_git(repo, tip, "", commit_filter))[::-1] if tip else []
    changes = [visible(parse(commit.diff)) for commit in commits]
    return [replace(commit, diff=render(change)) for commit, change in zip(commits, changes, strict=True)], changes
