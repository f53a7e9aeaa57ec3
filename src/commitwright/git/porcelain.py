"""Git as the user would run it: with their settings, their hooks and their terminal."""

import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.git.message_file import SCISSORS, commit_encoding, encode
from commitwright.git.repo import Repo

TERMINAL_DESCRIPTOR = 3
"""The hook's script filters stderr, and hands over git's own under this number."""

_INTERRUPTED = (-signal.SIGINT, 128 + signal.SIGINT)


def commit(repo: Repo, message: str | None, flags: Sequence[str]) -> int:
    """Without a message, git uses the one that it has."""
    if message is None:
        return subprocess.run(["git", "commit", *flags]).returncode
    import tempfile

    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "message")
        path.write_bytes(encode(message, commit_encoding(repo)))
        return subprocess.run(["git", "commit", "--file", str(path), *flags]).returncode


def edit(repo: Repo, path: Path) -> None:
    """As git does it: the editor is a shell command, and it is the editor that decides what Ctrl-C means."""
    editor = repo.run("var", "GIT_EDITOR")
    process = subprocess.Popen([_shell(repo), "-c", f'{editor} "$@"', editor, path.as_posix()], cwd=repo.path)
    while process.returncode is None:
        with suppress(KeyboardInterrupt):
            process.wait()
    if process.returncode in _INTERRUPTED:
        raise KeyboardInterrupt
    if process.returncode:
        raise CommitwrightError("the editor failed; whatever it saved is offered on the next try")


def without_comments(repo: Repo, text: str) -> str:
    """A message file as git will store it after an editor."""
    marks = repo.ask("config", "--get-regexp", r"^core\.comment(char|string)$") or "#"
    mark = marks.split()[-1]
    starts = tuple("#;@!$%^&|") if mark == "auto" else (mark,)
    lines = text.partition(SCISSORS)[0].splitlines()
    return "\n".join(line.rstrip() for line in lines if not line.startswith(starts)).strip()


def _shell(repo: Repo) -> str:
    """Git for Windows brings a shell but keeps it off PATH. Its programs are in ROOT/mingw64/libexec/git-core."""
    bundled = Path(repo.run("--exec-path"), "../../../bin/sh.exe").resolve()
    return str(bundled) if bundled.is_file() else "sh"
