"""Commits, and what they leave behind, for the tests of the hook."""

import os
import re
import subprocess
import sys

from repository import NEW_READER

DRAFT = "feat(parser): add read_trailer"


def commit(repo, *args, editor="true", **env):
    return repo.git("commit", "-q", *args, check=False, env={**os.environ, "GIT_EDITOR": editor, **env})


def suggested(repo, *args):
    """Whether a commit gets the draft. The commit must succeed either way, and is then undone."""
    repo.append(NEW_READER)
    done = commit(repo, *args, editor="sed -i '1s/$/ (edited)/'")
    assert done.returncode == 0, done.stderr
    message = repo.last_message()
    repo.git("reset", "-q", "HEAD~")
    repo.git("checkout", "-q", "--", *NEW_READER)
    return message.count(DRAFT) == 1


def hook_path(repo):
    return repo.path / ".git/hooks/prepare-commit-msg"


def hook_state(repo):
    return re.search(r"^  hook +(.*)", repo.cli("doctor").stdout, re.MULTILINE)[1]


def program(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)
    return path


def ran(repo):
    """What other hooks have noted."""
    return (repo.path / ".git/ran").read_text().split()


def run(repo, *command):
    done = subprocess.run(command, cwd=repo.path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def pre_commit(repo, *args):
    run(repo, sys.executable, "-m", "pre_commit", *args, "-t", "prepare-commit-msg")


def snapshot(repo):
    """All that installing the hook may touch."""
    git = repo.path / ".git"
    paths = [path for path in repo.path.rglob("*") if not path.is_relative_to(git)]
    paths += [*git.glob("hooks*"), *git.glob("hooks*/**/*"), git / "config", git / "info/exclude"]
    return {path: _content(path) for path in paths}


def _content(path):
    if path.is_symlink():
        return path.readlink()
    return path.is_file() and (path.read_bytes(), path.stat().st_mode)
