"""A convention that the product has never heard of works once it is in the registry."""

import re

import pytest
from click.testing import CliRunner
from repository import NEW_READER, Repository

from commitwright.changes.diff import parse
from commitwright.cli import check
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.base import Convention
from commitwright.conventions.compose import compose
from commitwright.conventions.header import Header
from commitwright.conventions.style import detect
from commitwright.engine import draft
from commitwright.engine.inputs import in_context
from commitwright.git.repo import Repo
from commitwright.history.index import HistoryIndex


class Bracket(Convention):
    PATTERN = "<area> subject"

    def parse(self, line):
        found = re.fullmatch(r"<(\w+)> (.+)", line)
        return found and Header(found[1], "", found[2])

    def format(self, header):
        return f"<{header.type}> {header.subject}"

    def default_type(self, intent, area):
        return area


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    monkeypatch.setitem(CONVENTIONS, "in_brackets", Bracket())


def test_it_is_detected_and_composed():
    style = detect(["<parser> added a reader", "<cache> dropped the lock"])
    assert style.convention == "in_brackets"
    assert style.subject_of("<ui> fix it") == "fix it"
    assert compose(Header("ui", "", "Stop the clock"), style) == "<ui> stopped the clock"


@pytest.mark.parametrize("commits", [4, 40], ids=["by rules", "by the classifier"])
def test_it_is_suggested_and_checked(tmp_path, monkeypatch, commits):
    repo = Repository.create(tmp_path / "project").grow(commits, "<{area}> {subject}")
    repo.append(NEW_READER)
    change = parse(repo.git("diff", "--cached"))
    context = HistoryIndex(Repo(repo.path), tmp_path / "index").query(change, repo.head())
    message = draft.suggest(in_context(change, context)).message
    assert message.startswith("<parser> add ")

    monkeypatch.chdir(repo.path)
    assert CliRunner().invoke(check.command, ["-"], input=message).exit_code == 0
    rejected = CliRunner().invoke(check.command, ["-"], input="fix: read trailers")
    assert rejected.exit_code == 1
    assert "should be <area> subject" in rejected.output
