"""The prepare-commit-msg hook, under real `git commit`."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from endpoint import error
from repository import NEW_READER, Repository

DRAFT = "feat(parser): add read_trailer"


@pytest.fixture
def hooked(project):
    project.cli("hook", "install")
    project.append(NEW_READER)
    return project


def commit(repo, *args, editor="true", **env):
    return repo.git("commit", "-q", *args, check=False, env={**os.environ, "GIT_EDITOR": editor, **env})


def hook_path(repo):
    return repo.path / ".git/hooks/prepare-commit-msg"


def replace_python(repo, program):
    hook_path(repo).write_text(hook_path(repo).read_text().replace(sys.executable, program))


@pytest.mark.parametrize("fault", ["bad key", "stall", "drop"])
def test_a_failing_model_gives_the_draft_and_one_line(hooked, model, fault):
    model.default = {"bad key": error(401), "drop": model.DROP, "stall": lambda _: time.sleep(30)}[fault]
    done = commit(hooked, COMMITWRIGHT_TIMEOUT="1")
    assert hooked.last_message().startswith(DRAFT)
    assert "offering the draft" in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_broken_index_is_rebuilt(hooked):
    for path in (hooked.path / ".git/commitwright").rglob("*.sqlite"):
        path.write_bytes(b"garbage" * 1000)
    assert commit(hooked).stderr == "commitwright: the index was damaged, and is being rebuilt\n"
    assert hooked.last_message().startswith(DRAFT)


@pytest.mark.parametrize("fault", ["uninstalled", "broken settings"])
def test_any_other_failure_leaves_the_commit_to_the_user(hooked, fault):
    if fault == "uninstalled":
        replace_python(hooked, "/nowhere/python")
    else:
        (hooked.path / ".commitwright.toml").write_text("convention = ")
    done = commit(hooked, "-s", editor="sed -i '1s/^/my words/'")
    assert hooked.last_message() == "my words\n\nSigned-off-by: Tester <tester@example.com>"
    assert done.stderr.count("\n") == 1


def test_commits_that_have_a_message_never_start_python(hooked):
    replace_python(hooked, "touch started;")
    env = {**os.environ, "GIT_EDITOR": "true"}
    hooked.git("checkout", "-q", "-b", "side")
    for command in (
        *(
            "commit -m typed",
            "commit --amend",
            "checkout main",
            "cherry-pick -x side",
            "revert HEAD",
            "rebase -f HEAD~2",
        ),
        *("merge --squash side", "commit", "reset --hard HEAD~1", "merge --no-ff --edit side"),
    ):
        hooked.git(*command.split(), env=env)
    assert not (hooked.path / "started").exists()


def test_commit_all_and_commit_path_describe_what_is_committed(hooked):
    with (hooked.path / "docs/cache.md").open("a") as file:
        file.write("## Eviction\n")
    commit(hooked, "docs/cache.md")
    assert hooked.last_message().startswith("docs(cache): ")
    hooked.git("reset", "-q")
    commit(hooked, "-a")
    assert hooked.last_message().startswith(DRAFT)


def test_sign_off_verbose_and_a_template_are_kept_below_the_subject(hooked):
    (hooked.path / ".git/template").write_text("# Say why\n")
    commit(hooked, "-s", "-v", "-t", ".git/template", editor="cp -t .git/objects")
    shown = (hooked.path / ".git/objects/COMMIT_EDITMSG").read_text()
    assert shown.startswith(DRAFT)
    assert "# Say why" in shown
    assert "+def read_trailer" in shown
    assert hooked.last_message().split("\n")[1:] == ["", "Signed-off-by: Tester <tester@example.com>"]


def test_a_template_with_text_is_left_alone(hooked):
    (hooked.path / ".git/template").write_text("Release notes go here\n")
    commit(hooked, "-t", ".git/template", editor="sed -i s/go/went/")
    assert hooked.last_message() == "Release notes went here"


@pytest.mark.parametrize("editor", [":", "true"])
def test_no_comment_ends_up_in_a_commit(hooked, model, editor):
    hooked.git("config", "core.commentChar", ";")
    model.default = error(401)
    commit(hooked, editor=editor)
    assert hooked.last_message().startswith(DRAFT)
    assert "\n" not in hooked.last_message()


def test_it_is_installed_where_git_looks(project, tmp_path):
    project.git("config", "core.hooksPath", "tools/hooks")
    project.git("worktree", "add", "-q", str(tmp_path / "tree"))
    tree = Repository(tmp_path / "tree")
    tree.cli("hook", "install", cwd="docs")
    tree.append(NEW_READER)
    commit(tree)
    assert (tree.path / "tools/hooks/prepare-commit-msg").exists()
    assert tree.last_message().startswith(DRAFT)


@pytest.mark.parametrize("shell", ["/bin/sh", "/usr/bin/env bash"])
def test_another_hook_goes_on_running_and_comes_back(project, shell):
    theirs = f'#!{shell}\nprintf "\\nHook: %s\\n" "$(basename "$0")" >> "$1"\n'
    hook_path(project).write_text(theirs)
    hook_path(project).chmod(0o755)
    before = sorted(hook_path(project).parent.iterdir())
    project.cli("hook", "install")
    project.cli("hook", "install")
    project.append(NEW_READER)
    commit(project)
    assert project.last_message().startswith(DRAFT)
    assert project.last_message().count("Hook: prepare-commit-msg") == 1
    assert shell != "/bin/sh" or project.last_message().endswith("prepare-commit-msg")
    project.cli("hook", "uninstall")
    project.cli("hook", "uninstall")
    assert (hook_path(project).read_text(), sorted(hook_path(project).parent.iterdir())) == (theirs, before)


def test_the_repositorys_own_files_are_never_imported(hooked):
    (hooked.path / "click.py").write_text("open('ran', 'w')\n")
    commit(hooked)
    assert hooked.last_message().startswith(DRAFT)
    assert not (hooked.path / "ran").exists()


@pytest.mark.parametrize(("source", "written"), [("", True), ("template", True), ("message", False), ("merge", False)])
def test_the_pre_commit_framework_passes_the_source_by_environment(hooked, source, written):
    (hooked.path / "message").write_text("\n")
    hooked.cli("hook", "run", "message", env={"PRE_COMMIT_COMMIT_MSG_SOURCE": source})
    assert (hooked.path / "message").read_text().startswith(DRAFT) == written


def test_two_worktrees_commit_at_once(repo, tmp_path):
    repo.grow(150).cli("hook", "install")
    assert "holds 150 of the newest 150" in repo.cli("doctor").stdout
    shutil.rmtree(repo.path / ".git/commitwright")
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"), "HEAD~7")
    trees = [repo, Repository(tmp_path / "tree")]
    for tree in trees:
        tree.append(NEW_READER)
    with ThreadPoolExecutor() as pool:
        assert [done.stderr for done in pool.map(commit, trees)] == ["", ""]
    assert all(tree.last_message().startswith(DRAFT) for tree in trees)


def test_a_kill_during_indexing_is_recovered_from(repo):
    repo.grow(900).append(NEW_READER)
    with subprocess.Popen([sys.executable, "-m", "commitwright", "suggest"], cwd=repo.path) as process:
        while process.poll() is None and not list(repo.path.glob(".git/commitwright/*/*-journal")):
            time.sleep(0.002)
        process.kill()
    assert process.returncode < 0
    assert repo.suggest().startswith(DRAFT)
