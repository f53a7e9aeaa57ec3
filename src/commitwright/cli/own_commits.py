"""A repository's newest commits, as `eval` and `tune` take them."""

from dataclasses import replace

from commitwright.changes.diff import Change, parse, render
from commitwright.cli.desk import Desk
from commitwright.corpora.commit import Commit, Sieve
from commitwright.corpora.git_reader import read_git
from commitwright.corpora.spec import Filters
from commitwright.git.repo import Repo


def own_commits(desk: Desk, repo: Repo, rev: str, count: int) -> tuple[list[Commit], list[Change]]:
    """Those by people, oldest first, without routine ones and without excluded paths."""
    tip = repo.resolve(rev)
    sieve = Sieve(Filters(format=None, drop_bots=True, drop_routine=True, newest=count))
    commits = list(read_git(repo, tip, "", sieve))[::-1] if tip else []
    changes = [desk.visible(parse(commit.diff)) for commit in commits]
    return [replace(commit, diff=render(change)) for commit, change in zip(commits, changes, strict=True)], changes
