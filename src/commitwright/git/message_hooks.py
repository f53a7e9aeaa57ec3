"""Runs the hooks that `git commit` runs on a message, without making a commit."""

import os
import subprocess
import sys

from commitwright.errors import CommitwrightError
from commitwright.git.commit_object import Commit, encoding_for
from commitwright.git.flags import read_flags
from commitwright.git.message_file import cleanup_for, decode, encode
from commitwright.git.prepared import git_path
from commitwright.git.repo import Repo

_HOOKS = {"prepare-commit-msg": ("message",), "commit-msg": ()}


def require_hook_command(repo: Repo) -> None:
    if "hook" not in repo.run("--list-cmds=builtins").split():
        raise CommitwrightError("running your hooks on a new message needs git 2.36 or later")


def through_hooks(repo: Repo, commit: Commit, message: str) -> str:
    """The message as the hooks leave it. It is an error if one rejects it."""
    # Some hooks ignore their argument and read this file, as `commitlint --edit` does.
    path, encoding = git_path(repo, "COMMIT_EDITMSG"), encoding_for(repo, message)
    earlier = path.read_bytes() if path.exists() else None
    env = {**os.environ, **commit.author_variables(), "GIT_EDITOR": ":"}
    try:
        path.write_bytes(encode(message, encoding))
        for hook, arguments in _HOOKS.items():
            command = ["git", "hook", "run", "--ignore-missing", hook, "--", str(path), *arguments]
            if subprocess.run(command, cwd=repo.path, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
                raise CommitwrightError(f"the {hook} hook rejected the new message of {commit.id[:8]}")
        result = decode(path.read_bytes(), encoding)
    finally:
        if earlier is None:
            path.unlink(missing_ok=True)
        else:
            path.write_bytes(earlier)
    cleanup = cleanup_for(repo, read_flags(()), message)
    if result != message and cleanup.mode == "strip":
        result = cleanup.after_editor(result, message)
    if not result.strip() or "\0" in result:
        raise CommitwrightError(f"a hook left no usable message for {commit.id[:8]}")
    return result.strip("\n") + "\n"
