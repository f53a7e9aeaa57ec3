"""Hooks that no manager owns: other people's, and the user's own lines in ours."""

import shlex
import sys

import pytest
from hooking import commit, hook_path, hook_state, program, ran, snapshot, suggested
from hypothesis import given
from hypothesis import strategies as st
from repository import NEW_READER, Repository

from commitwright.hooks import call

BASH = """#!/usr/bin/env bash
set -euo pipefail
[[ "${BASH_SOURCE[0]}" == "$0" ]] && exec "$(dirname "$0")/$(basename "$0").d/job" "$@"
"""
PYTHON = f"""#!{sys.executable}
import subprocess, sys
sys.exit(subprocess.call([__file__ + ".d/job", *sys.argv[1:]]))
"""
TWO_LANGUAGES = f"#!/bin/sh\n'''exec' {sys.executable} \"$0\" \"$@\"\n' '''\n{PYTHON}"
JOB = '#!/bin/sh\necho "$(basename "$(dirname "$0")")" >> .git/ran\nexit "${STATUS:-0}"\n'


@pytest.mark.parametrize(
    ("text", "link"),
    [(BASH, None), (PYTHON, None), (TWO_LANGUAGES, None), (BASH, "../../tools/dispatch"), (PYTHON, "dispatch")],
    ids=["bash", "python", "two languages", "link into the tree", "link to a neighbour"],
)
def test_an_earlier_hook_keeps_its_name_neighbours_and_exit_status(project, text, link):
    hook = hook_path(project)
    program((hook.parent / link).resolve() if link else hook, text)
    if link:
        hook.symlink_to(link)
    before = snapshot(project)
    project.cli("hook", "install")
    project.cli("hook", "install")
    job = program(hook.parent / "prepare-commit-msg.d/job", JOB)
    assert suggested(project)
    assert ran(project) == ["prepare-commit-msg.d"]
    assert commit(project, "--allow-empty", "-m", "typed", STATUS="3").returncode
    job.unlink()
    job.parent.rmdir()
    project.cli("hook", "uninstall")
    assert "nothing was changed" in project.cli("hook", "uninstall").stderr
    assert snapshot(project) == before


@pytest.mark.parametrize("text", [BASH, PYTHON], ids=["bash", "python"])
def test_another_hook_that_links_to_this_one_keeps_its_own_work(project, text):
    hooks = program(hook_path(project), text).parent
    (hooks / "commit-msg").symlink_to("prepare-commit-msg")
    for name in ("prepare-commit-msg", "commit-msg"):
        program(hooks / f"{name}.d/job", JOB)
    project.cli("hook", "install")
    assert suggested(project)
    assert ran(project) == ["prepare-commit-msg.d", "commit-msg.d"]


def test_a_hook_that_is_switched_off_stays_off(project):
    hook_path(project).write_text("#!/bin/sh\nexit 1\n")
    before = snapshot(project)
    assert "stays switched off" in project.cli("hook", "install").stderr
    assert suggested(project)
    project.cli("hook", "uninstall")
    assert snapshot(project) == before


def test_two_different_earlier_hooks_are_both_kept(project):
    program(hook_path(project), PYTHON)
    project.cli("hook", "install")
    program(hook_path(project), PYTHON + "# newer\n")
    before = snapshot(project)
    assert "two different hooks" in project.cli("hook", "install", status=1).stderr
    assert snapshot(project) == before


@pytest.mark.parametrize("earlier", [False, True])
def test_the_users_lines_outlive_a_reinstall_and_an_uninstall(project, earlier):
    if earlier:
        program(hook_path(project), PYTHON)
        program(hook_path(project).parent / "prepare-commit-msg.d/job", JOB)
    project.cli("hook", "install")
    hook_path(project).write_text(hook_path(project).read_text() + "echo mine >> .git/ran\n")
    project.cli("hook", "install")
    assert suggested(project)
    project.cli("hook", "uninstall")
    assert not suggested(project)
    assert ran(project) == (["prepare-commit-msg.d"] * earlier + ["mine"]) * 2


def test_a_tracked_hook_gets_no_path_and_is_silent_for_a_teammate(project, tmp_path):
    program(project.path / ".githooks/prepare-commit-msg", "#!/bin/sh -e\necho theirs >> .git/ran\n")
    project.git("add", ".githooks")
    project.git("commit", "-qm", "chore: add a hook")
    project.git("config", "core.hooksPath", ".githooks")
    project.cli("hook", "install")
    assert sys.executable not in project.git("diff")
    project.git("commit", "-qam", "chore: suggest messages")
    assert suggested(project)
    project.git("clone", "-q", "-c", "core.hooksPath=.githooks", ".", str(tmp_path / "teammate"))
    teammate = Repository(tmp_path / "teammate")
    teammate.append(NEW_READER)
    done = commit(teammate, editor="sed -i '1s/^/my words/'")
    assert (done.stderr, teammate.last_message(), ran(teammate)) == ("", "my words", ["theirs"])
    assert hook_state(teammate) == "not installed"
    project.cli("hook", "uninstall")
    assert not suggested(project)
    assert project.git("status", "--porcelain") == ""


def test_a_global_hooks_path_is_used_and_named(project, tmp_path, monkeypatch):
    settings = tmp_path / "gitconfig"
    settings.write_text(f"[user]\nname = T\nemail = t@example.com\n[core]\nhooksPath = {tmp_path}/all hooks\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    assert "every repository" in project.cli("hook", "install").stderr
    assert suggested(project)
    project.cli("hook", "uninstall")
    assert list((tmp_path / "all hooks").iterdir()) == []


def test_hooks_that_are_turned_off_are_an_error(project):
    project.git("config", "core.hooksPath", "/dev/null")
    assert "git runs no hooks" in project.cli("hook", "install", status=1).stderr


@given(st.sampled_from(["", "#!/bin/sh\n"]), st.text(), st.text("ab '\"$/é-", min_size=1))
def test_any_script_gives_back_its_text_and_the_python(shebang, body, python):
    text = call.added(call.added(shebang + body, "/old/python"), shlex.quote(python))
    assert call.python_in(text) == python
    assert call.removed(text) == shebang + body
