import pytest
from repository import Repository

from commitwright.changes.diff import parse
from commitwright.git import staged
from commitwright.git.repo import Repo
from commitwright.history import database
from commitwright.history.index import HistoryIndex


@pytest.fixture
def repo(tmp_path):
    repo = Repository.create(tmp_path / "repo").grow(30)
    repo.append({"src/parser.py": "def parse(text):\n    return text\n"})
    return repo


def test_steps_read_the_newest_commits_first_and_end_with_the_whole_history(repo, tmp_path, monkeypatch):
    monkeypatch.setattr(database, "_FIRST_STEP", database._Step(fewest=12, most=20, seconds=0))
    monkeypatch.setattr(database, "_LATER_STEP", database._Step(fewest=2, most=10, seconds=600))
    change = parse(repo.git("diff", "--cached"))
    whole = HistoryIndex(Repo(repo.path), tmp_path / "whole" / "index").query(change, repo.head())
    index = HistoryIndex(Repo(repo.path), tmp_path / "steps" / "index", in_steps=True)
    found = [index.query(change, repo.head()) for _ in range(3)]
    assert [context.commits for context in found] == [12, 22, whole.commits]
    assert found[0].recent == whole.recent
    assert found[-1] == whole


def test_prefetched_commands_are_used_and_give_the_same_result(repo, tmp_path):
    change, git = parse(repo.git("diff", "--cached")), Repo(repo.path)
    whole = HistoryIndex(git, tmp_path / "whole" / "index").query(change, repo.head())
    index = HistoryIndex(git, tmp_path / "grown" / "index")
    index.query(change, git.resolve("HEAD^"))
    staged.prefetch_context(git, staged.staged(git))
    assert index.query(change, repo.head()) == whole
    assert not [command for command in git._prefetched if command[0] in ("rev-list", "diff-tree")]
