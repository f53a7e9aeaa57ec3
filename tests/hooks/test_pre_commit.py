"""Beside the real pre-commit framework, with today's script and with the one that version 0.1 wrote."""

import os
import sys
from pathlib import Path

import pytest
import yaml
from hooking import commit, hook_path, hook_state, pre_commit, program, ran, snapshot, suggested
from repository import NEW_READER

ROOT = Path(__file__).parents[2]
OLD_SCRIPT = Path(__file__).with_name("script-0.1.sh").read_text().replace("PYTHON", sys.executable)
THEIRS = {"id": "theirs", "name": "theirs", "entry": "sh -c 'echo theirs >> .git/ran'", "always_run": True}


def configure(repo, hook):
    config = {"repos": [{"repo": "local", "hooks": [{"stages": ["prepare-commit-msg"], **hook, "language": "system"}]}]}
    repo.commit("chore: configure pre-commit", {".pre-commit-config.yaml": yaml.dump(config)})


def install_old(repo, edit=lambda text: text):
    hook = hook_path(repo)
    if hook.exists():
        hook.replace(hook.with_name("prepare-commit-msg.before-commitwright"))
    program(hook, edit(OLD_SCRIPT.replace('\n. "$earlier"', '\nexec "$earlier" "$@"')))


@pytest.fixture
def framed(project):
    configure(project, THEIRS)
    return project


@pytest.mark.parametrize("framework_first", [True, False])
def test_either_order_outlives_another_pre_commit_install(framed, framework_first):
    if framework_first:
        pre_commit(framed, "install")
    framed.cli("hook", "install")
    pre_commit(framed, "install")
    framed.cli("hook", "install")
    pre_commit(framed, "install")
    assert suggested(framed)
    assert ran(framed) == ["theirs"]
    assert hook_state(framed).startswith("installed")
    pre_commit(framed, "uninstall")
    assert suggested(framed)
    framed.cli("hook", "uninstall")
    assert not hook_path(framed).exists()


def test_a_hook_that_the_framework_had_moved_goes_on_running_and_comes_back(framed):
    program(hook_path(framed), f"#!{sys.executable}\nopen('.git/ran', 'a').write('older\\n')\n")
    pre_commit(framed, "install")
    before = snapshot(framed)
    framed.cli("hook", "install")
    assert suggested(framed)
    assert ran(framed) == ["older", "theirs"]
    framed.cli("hook", "uninstall")
    assert snapshot(framed) == before


def test_after_a_forced_install_commits_work_and_doctor_tells(framed):
    framed.cli("hook", "install")
    pre_commit(framed, "install", "-f")
    assert not suggested(framed)
    assert hook_state(framed) == "not installed"
    framed.cli("hook", "install")
    assert suggested(framed)


def test_the_published_entry_suggests_and_never_blocks(project, tmp_path, monkeypatch):
    configure(project, yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0])
    pre_commit(project, "install", "-f")
    command = program(tmp_path / "bin/commitwright", f'#!/bin/sh\nexec {sys.executable} -P -m commitwright "$@"\n')
    monkeypatch.setenv("PATH", f"{command.parent}{os.pathsep}{os.environ['PATH']}")
    assert suggested(project)
    assert hook_state(project).startswith("run by pre-commit")
    program(command, "#!/bin/sh\necho started >> .git/ran\nexit 1\n")
    assert commit(project, "--allow-empty", "-m", "typed").returncode == 0
    assert not suggested(project)
    assert ran(project) == ["started"]


@pytest.mark.parametrize("added", ["", "echo mine >> .git/ran\n"])
@pytest.mark.parametrize("state", ["healthy", "broken", "broken, then installed again"])
def test_the_old_script_in_front_of_the_framework_is_repaired(framed, state, added):
    pre_commit(framed, "install")
    install_old(framed, lambda text: text.replace("esac\n", f"esac\n{added}"))
    if state != "healthy":
        pre_commit(framed, "install")
        framed.append(NEW_READER)
        assert "migration mode" in commit(framed).stderr
        assert hook_state(framed).startswith("BROKEN")
        framed.git("reset", "-q", "--hard")
        (framed.path / ".git/ran").unlink()
    if state.endswith("again"):
        install_old(framed)
    framed.cli("hook", "install")
    pre_commit(framed, "install")
    assert suggested(framed)
    assert ran(framed) == ["mine"] * bool(added) + ["theirs"]
    assert not list(framed.path.glob(".git/**/*before-commitwright"))


@pytest.mark.parametrize("commands", [["uninstall"], ["install", "uninstall"]])
def test_a_healthy_old_script_works_and_leaves_nothing_behind(project, commands):
    program(hook_path(project), "#!/bin/bash\necho older >> .git/ran\n")
    before = snapshot(project)
    install_old(project)
    assert "earlier version" in hook_state(project)
    for command in commands:
        assert suggested(project)
        project.cli("hook", command)
    assert ran(project) == ["older"] * len(commands)
    assert snapshot(project) == before


@pytest.mark.parametrize("after", ["#!/bin/sh\n", '"" | template)\n', "esac\n", '"$earlier" "$@"\n'])
def test_lines_added_anywhere_in_the_old_script_are_kept(project, after):
    program(hook_path(project), "#!/bin/bash\necho older >> .git/ran\n")
    install_old(project, lambda text: text.replace(after, f"{after}echo mine >> .git/ran\n"))
    project.cli("hook", "install")
    assert suggested(project)
    project.cli("hook", "uninstall")
    assert not suggested(project)
    assert sorted(ran(project)) == ["mine", "mine", "older", "older"]
