"""Git's own flags, and what a second try at one commit costs."""

import os

import pytest
from hooking import commit
from repository import NEW_READER

FIRST, SECOND = "feat: read trailers", "feat: support trailers"
TOKEN = "ghp_" + "aB3dE5gH7jK9mN1pQ3sT5vW7yZ9bC1dE3fG5"


@pytest.fixture
def ready(project, model):
    project.append(NEW_READER)
    model.script, model.default = [FIRST], SECOND
    return project


def cancel(repo, *args, answers="c\n", **options):
    return repo.cli("commit", *args, input=answers, status=1, **options).stderr


def kept(repo):
    return list(repo.path.glob(".git/commitwright/recent/*"))


def test_all_and_amend_need_no_dashes(project):
    assert "no tracked file has changed" in project.cli("suggest", "-a", status=1).stderr
    (project.path / "docs/cache.md").write_text("Other text\n")
    (project.path / "untracked.py").write_text("pass\n")
    message, parent = project.suggest("-a"), project.head()
    assert project.git("diff", "--cached") == ""
    project.cli("commit", "-ay", "--", "--signoff")
    assert project.last_message().startswith(f"{message}\n\nSigned-off-by")
    (project.path / "docs/router.md").write_text("More text\n")
    assert "docs/cache.md" in project.suggest("-a", "--amend", "--show-prompt")
    project.cli("commit", "-a", "--amend", "--no-edit")
    assert project.last_message().startswith(message)
    project.cli("commit", "--amend", "-y", "--hint", "rewrite two pages")
    assert "rewrite two pages" in project.last_message()
    assert (project.git("rev-parse", "HEAD^"), project.git("status", "--short")) == (parent, "?? untracked.py")
    project.cli("suggest", "-a", "--range", "HEAD", status=2)


def test_commit_the_hook_and_suggest_share_one_request(ready, model):
    ready.cli("hook", "install")
    assert commit(ready, editor="false").returncode == 1
    assert FIRST in cancel(ready)
    assert ready.suggest() == FIRST
    assert "last try" in commit(ready).stderr
    assert (ready.last_message(), len(model.requests)) == (FIRST, 1)


@pytest.mark.parametrize("way", ["--fresh", "r", "hook"])
def test_another_can_be_asked_for_and_is_then_the_one_kept(ready, model, way):
    cancel(ready)
    if way == "hook":
        ready.cli("hook", "install")
        commit(ready, editor="false", COMMITWRIGHT_FRESH="1")
    else:
        cancel(ready, way) if way == "--fresh" else cancel(ready, answers="r\n\nc\n")
    ready.cli("commit", "--yes")
    assert (ready.last_message(), len(model.requests)) == (SECOND, 2)


def test_fresh_goes_before_a_rejected_message(ready):
    ready.cli("commit", "--yes", "--", "--dry-run")
    assert ready.suggest("--fresh") == SECOND
    ready.cli("commit", "--yes", "--fresh")
    assert ready.last_message() == SECOND


def test_another_change_option_model_or_setting_is_asked_anew(ready, model):
    cancel(ready)
    for count, args in enumerate([("--hint", "Clients ask."), ("--model", "other"), ("--no-body",)], 2):
        cancel(ready, *args)
        assert len(model.requests) == count
    cancel(ready, env={"COMMITWRIGHT_DIFF_CHARS": "900"})
    ready.append({"src/parser.py": "assert read_trailer\n"})
    cancel(ready)
    assert len(model.requests) == 6


def test_the_store_is_bounded_and_may_be_damaged(ready, model):
    cancel(ready)
    (path,) = kept(ready)
    path.write_text('{"messages": [')
    for number in range(30):
        path.with_name(f"{number}.json").write_text("{}")
    assert SECOND in cancel(ready)
    assert len(kept(ready)) == 20
    for old in kept(ready):
        os.utime(old, (0, 0))
    cancel(ready)
    assert (kept(ready), len(model.requests)) == ([path], 3)


def test_no_secret_is_stored(ready):
    ready.append({"src/parser.py": f"TOKEN = '{TOKEN}'\n"})
    cancel(ready, "--hint", f"It uses {TOKEN}", env={"OPENAI_API_KEY": "my-own-key"})
    ready.git("commit", "-qm", f"feat: start\n\nIt uses {TOKEN}")
    cancel(ready, "--amend")
    (path,) = kept(ready)
    assert not any(word in path.read_text() for word in (TOKEN, "my-own-key", "return data"))
