"""A hook script that no manager rewrites."""

import os
import re
from pathlib import Path

from commitwright.git.repo import Repo
from commitwright.hooks import call, clone, earlier, script

# A quote after the first line marks a program in another language, which only starts out as a shell script.
_SHELL_SCRIPT = re.compile(r"""#! ?\S*(?:/|/env )(?:ba|da|k|z)?sh(?: [^\r\n]*)?\n(?!\s*['"])""")
_EMPTY = script.SHEBANG + script.CREATED


def install(repo: Repo, hook: Path) -> list[str]:
    notes = []
    if call.word_in(script.read(hook)):
        script.make_executable(hook)
    elif os.path.lexists(hook) and not _takes_a_line(hook):
        runs = script.is_executable(hook)
        kept = earlier.move_aside(hook)
        fate = "from where it still runs" if runs else "where it stays switched off, as it is not executable"
        notes.append(f"moved the hook that was there to {kept}, {fate}")
        if clone.is_shared(repo, hook):
            notes.append(f"commit {hook} and {kept.parent} together, or neither")
        _create(hook, earlier.LINES)
    return [*add_call(repo, hook), *notes]


def add_call(repo: Repo, path: Path) -> list[str]:
    """To a shell script, which is created if need be."""
    notes = []
    if not path.exists():
        _create(path, earlier.LINES if os.path.lexists(earlier.place(path)) else "")
        # Git overwrites an ignored file without a word when a merge brings one, so this one is left visible.
        if clone.is_shared(repo, path):
            notes.append(f"{path} is a new file in the working tree: commit it, or leave it untracked")
    python = call.CONFIGURED_PYTHON if clone.is_shared(repo, path.resolve()) else call.this_python()
    script.write(path, text := call.added(script.read(path), python))
    return [f"installed {path}" if is_only_ours(text) else f"installed in {path}, beside the lines there", *notes]


def uninstall(repo: Repo, path: Path) -> list[str]:
    text = script.read(path)
    if not call.word_in(text):
        return []
    if call.word_in(clone.committed_text(repo, path)) == call.CONFIGURED_PYTHON:
        return [f"left the call in {path}, which is committed; it does nothing without {call.PYTHON_KEY}"]
    if not is_only_ours(text):
        script.write(path, call.removed(text).replace(script.CREATED, ""))
        return [f"removed the call from {path}, and kept its other lines"]
    if earlier.LINES in text and os.path.lexists(earlier.place(path)):
        earlier.put_back(path)
        return [f"removed the hook, and put the earlier {path} back"]
    path.unlink()
    if clone.is_shared(repo, path) and not path.parent.is_symlink() and not any(path.parent.iterdir()):
        path.parent.rmdir()
    return [f"removed {path}"]


def is_only_ours(text: str) -> bool:
    return call.removed(text).replace(earlier.LINES, "") == _EMPTY


def _takes_a_line(hook: Path) -> bool:
    """A link's target is not ours to edit, and a hook that is switched off must stay off."""
    return not hook.is_symlink() and script.is_executable(hook) and bool(_SHELL_SCRIPT.match(script.read(hook)))


def _create(path: Path, body: str) -> None:
    script.write(path, _EMPTY + body)
    script.make_executable(path)
