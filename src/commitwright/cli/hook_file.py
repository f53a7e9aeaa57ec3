"""Puts the hook's script in place, and takes it away, without ever losing someone else's."""

import os
import re
import shlex
import sys
from pathlib import Path

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo

_NAME = "prepare-commit-msg"
_EARLIER = f"{_NAME}.before-commitwright"
_MARK = "# Written by `commitwright hook install`; `commitwright hook uninstall` removes it."
# -P keeps the repository's own files off Python's import path.
_SCRIPT = """#!/bin/sh
{mark}
case "${{2:-}}" in
"" | template)
  if note=$({python} -P -m commitwright hook run "$1" 2>&1); then
    [ -z "$note" ] || printf '%s\\n' "$note" | tail -n 1 >&2
  else
    echo "commitwright: no message suggested: it could not start. Install it again, or delete $0" >&2
  fi
  ;;
esac
earlier="$(dirname "$0")/{earlier}"
[ -x "$earlier" ] || exit 0
{run_earlier}
"""


def location(repo: Repo) -> Path:
    return repo.path / repo.run("rev-parse", "--git-path", "hooks") / _NAME


def is_ours(path: Path) -> bool:
    return path.is_file() and _MARK.encode() in path.read_bytes()


def install(repo: Repo) -> str:
    path = location(repo)
    earlier = path.with_name(_EARLIER)
    foreign = os.path.lexists(path) and not is_ours(path)
    if foreign and os.path.lexists(earlier) and not (path.is_file() and path.read_bytes() == earlier.read_bytes()):
        raise CommitwrightError(f"both {path} and {earlier.name} beside it hold other hooks: merge or remove one")
    run_earlier, python = _call(path if foreign else earlier), shlex.quote(sys.executable)
    script = _SCRIPT.format(mark=_MARK, python=python, earlier=_EARLIER, run_earlier=run_earlier)
    with disk.replacing(path) as partial:
        partial.write_text(script, encoding="utf-8")
        partial.chmod(0o755)
        if foreign:
            path.replace(earlier)
    return f"installed {path}" + (f"; the hook that was there still runs, from {_EARLIER}" if foreign else "")


def uninstall(repo: Repo) -> str:
    path = location(repo)
    if not is_ours(path):
        return "the hook is not installed; nothing was changed"
    if os.path.lexists(earlier := path.with_name(_EARLIER)):
        earlier.replace(path)
        return f"removed the hook, and put the earlier {path} back"
    path.unlink()
    return f"removed {path}"


def _call(hook: Path) -> str:
    """Hook managers such as husky find their work by the script's name, so a plain sh script keeps its $0."""
    plain = hook.is_file() and not hook.is_symlink() and re.match(rb"#! ?\S*(?:/|env )sh\s*\n", hook.read_bytes())
    return '. "$earlier"' if plain else 'exec "$earlier" "$@"'
