"""Git as the user would run it: with their settings, their hooks and their terminal."""

import subprocess
from collections.abc import Sequence
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo

_SCISSORS = "------------------------ >8 ------------------------"


def commit(message: Path, flags: Sequence[str]) -> int:
    return subprocess.run(["git", "commit", "--file", str(message), *flags]).returncode


def edit(repo: Repo, path: Path) -> None:
    """The editor is a shell command, which is how git itself runs it."""
    editor = repo.run("var", "GIT_EDITOR")
    if subprocess.run(["sh", "-c", f'{editor} "$@"', editor, str(path)]).returncode:
        raise CommitwrightError(f"the editor failed; the message is kept in {path}")


def without_comments(repo: Repo, text: str) -> str:
    """A message file as git will store it after an editor."""
    marks = repo.ask("config", "--get-regexp", r"^core\.comment(char|string)$") or "#"
    mark = marks.split()[-1]
    starts = tuple("#;@!$%^&|") if mark == "auto" else (mark,)
    lines = text.partition(_SCISSORS)[0].splitlines()
    return "\n".join(line.rstrip() for line in lines if not line.startswith(starts)).strip()
