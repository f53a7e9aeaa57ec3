"""What Windows does differently, as far as it can be imitated here."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hooking import DRAFT, hook_path, program
from repository import NEW_READER

from commitwright import disk


def test_a_pipe_gets_utf8_whatever_the_code_page(repo):
    repo.grow(16, "{emoji} {Subject}").append(NEW_READER)
    assert repo.suggest(env={"PYTHONIOENCODING": "cp1252"}).startswith("✨")


@pytest.mark.parametrize(("pattern", "status", "said"), [(r"((\w+ ?)+)+:", 0, "took over"), ("fix: ", 1, "")])
def test_a_linters_pattern_is_limited_without_signals(repo, tmp_path, pattern, status, said):
    (tmp_path / "sitecustomize.py").write_text("import signal\ndel signal.SIGALRM\n")
    rules = {"commitizen": {"name": "cz_customize", "customize": {"schema_pattern": pattern}}}
    repo.commit("fix: start", {".cz.json": json.dumps(rules)})
    env = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    message = "Guard the total against every kind of rounding error"
    assert said in repo.cli("check", "-", input=message, env=env, status=status, timeout=60).stderr


def test_the_script_knows_its_name_after_a_backslash(project):
    project.cli("hook", "install")
    project.append(NEW_READER)
    (project.path / "message").write_text("\n")
    name = r".git/hooks\prepare-commit-msg.legacy"
    subprocess.run(["sh", "-c", hook_path(project).read_text(), name, "message"], cwd=project.path, check=True)
    assert (project.path / "message").read_text().startswith(DRAFT)


def test_the_editor_runs_in_the_shell_that_git_brings(project, tmp_path):
    (tmp_path / "Git/mingw64/libexec/git-core").mkdir(parents=True)
    program(tmp_path / "Git/bin/sh.exe", f'#!/bin/sh\nSHELL_OF=git exec {shutil.which("sh")} "$@"\n')
    project.append(NEW_READER)
    env = {"GIT_EXEC_PATH": str(tmp_path / "Git/mingw64/libexec/git-core"), "GIT_EDITOR": 'echo "by $SHELL_OF" >'}
    project.cli("commit", input="e\n", env=env)
    assert project.last_message() == "by git"


def test_a_file_that_is_open_for_a_moment_is_still_replaced(tmp_path, monkeypatch):
    real = Path.replace

    def refuse_once(self, target):
        monkeypatch.setattr(Path, "replace", real)
        raise PermissionError

    monkeypatch.setattr(Path, "replace", refuse_once)
    disk.write(tmp_path / "file", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["new"]
