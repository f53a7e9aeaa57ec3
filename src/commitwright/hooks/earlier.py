"""Keeps a hook running that cannot take a line of shell, such as a Python program or a link.

Such a hook may choose its work by its own name, and find files relative to its folder. So it keeps its name, and
moves to a folder at the same depth, where each of its old neighbours has a link.
"""

import os
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.hooks import script
from commitwright.hooks.call import HOOK

_SUFFIX = ".before-commitwright"
_GITIGNORE = f"*\n!.gitignore\n!{HOOK}\n"

# The links are made at each run, because neighbours come and go. Hooks that link to this one follow it.
LINES = f"""\
# Runs the hook that was here first, under its own name and beside links to its neighbours.
(
  hooks=$(CDPATH= cd -P -- "$(dirname -- "$0")" && pwd) && earlier="$hooks{_SUFFIX}"
  for path in "$hooks"/* "$hooks"/.[!.]*; do
    link="$earlier/${{path##*/}}"
    if [ -e "$link" ] || [ ! -e "$path" ]; then continue; fi
    if [ "$path" -ef "$0" ]; then target={HOOK}; else target="../${{hooks##*/}}/${{path##*/}}"; fi
    ln -sf "$target" "$link" 2>/dev/null || true
  done
  [ -x "$earlier/{HOOK}" ] || exit 0
  name=${{0##*/}}
  exec "$earlier/${{name%.legacy}}" "$@"
) || exit
"""


def place(hook: Path) -> Path:
    folder = hook.parent.resolve()
    return folder.with_name(folder.name + _SUFFIX) / HOOK


def move_aside(hook: Path) -> Path:
    kept = place(hook)
    if os.path.lexists(kept) and _identity(kept) != _identity(hook):
        raise CommitwrightError(f"{hook} and {kept} hold two different hooks: merge them or remove one")
    script.write(kept.with_name(".gitignore"), _GITIGNORE)
    hook.replace(kept)
    return kept


def put_back(hook: Path) -> None:
    """Files that the hook has written beside itself go with it."""
    kept, folder = place(hook), hook.parent.resolve()
    kept.replace(hook)
    kept.with_name(".gitignore").unlink(missing_ok=True)
    for path in list(kept.parent.iterdir()):
        if path.is_symlink() and path.readlink() in (Path("..", folder.name, path.name), Path(HOOK)):
            path.unlink()
        elif not os.path.lexists(folder / path.name):
            path.replace(folder / path.name)
    if not any(kept.parent.iterdir()):
        kept.parent.rmdir()


def _identity(hook: Path) -> Path | str:
    return hook.readlink() if hook.is_symlink() else script.read(hook)
