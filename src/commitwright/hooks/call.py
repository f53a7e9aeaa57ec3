"""The shell command that calls Commitwright, and its place in the text of a script."""

import re
import shlex
import sys
from pathlib import Path

from commitwright.git.porcelain import TERMINAL_DESCRIPTOR
from commitwright.hooks.script import CREATED

HOOK = "prepare-commit-msg"
PYTHON_KEY = "commitwright.python"
CONFIGURED_PYTHON = f'"$(git config {PYTHON_KEY})"'
"""Stands for the Python in a file that teammates may get. Where the key is unset, the command does nothing."""

_COMMENT = "# Commitwright suggests a message. `commitwright hook uninstall` removes this line and the next.\n"
# -P keeps the repository's own files off Python's import path.
_ARGUMENTS = "-P -m commitwright hook run"
_FAILURE = "commitwright: no message suggested: it could not start. Run commitwright hook install again"
_WORD = r"""(?:'[^']*'|"'"|[\w@%+=:,./-])+"""  # as shlex.quote writes one
_CALL = re.compile(rf'({re.escape(CONFIGURED_PYTHON)}|{_WORD}) {_ARGUMENTS} "\$1"')
# Husky 8's preamble runs the script a second time, so whatever stands above it runs twice.
_PREAMBLE = re.compile(rf"(?:#!.*\n)?(?:{re.escape(CREATED)})?(?:\s*\. .*/husky\.sh.*\n)?")


def this_python() -> str:
    """As a shell word. Git's shell on Windows takes a word for a path only if it has a forward slash."""
    return shlex.quote(Path(sys.executable).as_posix())


def command(python: str, file: str) -> str:
    """Always succeeds, and prints one line at most. Both arguments are shell text."""
    run = f'{{ {python} {_ARGUMENTS} {file} 2>&1 || echo "{_FAILURE}"; }} | tail -n 1 >&2'
    return f"if git config {PYTHON_KEY} >/dev/null; then {run}; fi" if python == CONFIGURED_PYTHON else run


def lines(python: str) -> str:
    """The script's name is tested because other hooks may be links to the same file.

    On Windows, pre-commit starts a script by a path with a backslash.
    """
    run = command(python, f'"$1" {TERMINAL_DESCRIPTOR}>&2')
    return f'{_COMMENT}case "${{0##*[/\\\\]}}:${{2:-}}" in {HOOK}*: | {HOOK}*:template) {run} ;; esac\n'


def word_in(text: str) -> str | None:
    """The shell word that names the Python which a script calls."""
    return next((found[1] for line in text.split("\n") if (found := _search(line))), None)


def python_in(text: str) -> str | None:
    word = word_in(text)
    return word if word in (None, CONFIGURED_PYTHON) else shlex.split(word)[0]


def added(text: str, python: str) -> str:
    """A call that is already there keeps its place and the user's edits, and only gets the new Python."""
    if (present := word_in(text)) is None:
        preamble = _PREAMBLE.match(text)
        assert preamble
        return preamble[0] + lines(python) + text[preamble.end() :]
    if lines(present) in text:
        return text.replace(lines(present), lines(python))
    return text.replace(f"{present} {_ARGUMENTS}", f"{python} {_ARGUMENTS}")


def removed(text: str) -> str:
    """A call that the user has edited becomes `true`, so that their code around it stays whole."""
    if (present := word_in(text)) is None:
        return text
    return _CALL.sub("true", text.replace(lines(present), "").replace(_COMMENT, ""))


def _search(line: str) -> re.Match[str] | None:
    return _CALL.search(line) if _ARGUMENTS in line and not line.lstrip().startswith("#") else None
