"""Takes apart the script that version 0.1 installed, which stood in front of whatever hook it found."""

import os
import re
from pathlib import Path

from commitwright.hooks import call, earlier, lefthook, plain, pre_commit, script

_MARK = "# Written by `commitwright hook install`; `commitwright hook uninstall` removes it.\n"
_RENAMED = f"{call.HOOK}.before-commitwright"
_CALL = """\
case "${2:-}" in
"" | template)
  if note=$(PYTHON -P -m commitwright hook run "$1" 2>&1); then
    [ -z "$note" ] || printf '%s\\n' "$note" | tail -n 1 >&2
  else
    echo "commitwright: no message suggested: it could not start. Install it again, or delete $0" >&2
  fi
  ;;
esac
"""
_FINDS_EARLIER = (f'earlier="$(dirname "$0")/{_RENAMED}"\n', '[ -x "$earlier" ] || exit 0\n')
_RUNS_EARLIER = re.compile(r'^(?:\. "\$earlier"|exec "\$earlier" "\$@")$\n?', re.MULTILINE)


def is_due(path: Path) -> bool:
    return _MARK in script.read(path)


def blocks_commits(hook: Path) -> bool:
    """Whether the old script runs under pre-commit and starts pre-commit again, which that refuses."""
    return is_due(pre_commit.legacy(hook)) and pre_commit.owns(hook.with_name(_RENAMED))


def run(hook: Path) -> list[str]:
    """Removes the old script, or rewrites it in today's form if the user has added to it."""
    renamed, legacy = hook.with_name(_RENAMED), pre_commit.legacy(hook)
    places = [path for path in (hook, legacy, lefthook.displaced(hook)) if is_due(path)]
    if places and pre_commit.owns(renamed):
        _give_way_to_pre_commit(hook, renamed)
    for path in (hook, legacy, lefthook.displaced(hook)):
        if is_due(path):
            _convert(path, renamed)
    return [f"took out the script of an earlier version at {path}" for path in places]


def _give_way_to_pre_commit(hook: Path, renamed: Path) -> None:
    """Puts the framework's script first again, with the old script as the one hook that it calls."""
    legacy = pre_commit.legacy(hook)
    if pre_commit.owns(hook):
        renamed.unlink()
    elif is_due(hook) and plain.is_only_ours(_converted(hook, has_earlier=False)):
        renamed.replace(hook)
    elif is_due(hook):
        if is_due(legacy):
            _convert(legacy, None)
        has_earlier = os.path.lexists(legacy)
        if has_earlier:
            earlier.move_aside(legacy)
        script.write(hook, _converted(hook, has_earlier=has_earlier))
        hook.replace(legacy)
        renamed.replace(hook)


def _convert(path: Path, renamed: Path | None) -> None:
    renamed = renamed if renamed and os.path.lexists(renamed) else None
    text = _converted(path, has_earlier=renamed is not None)
    if not plain.is_only_ours(text):
        if renamed:
            earlier.move_aside(renamed)
        script.write(path, text)
    elif renamed:
        renamed.replace(path)
    else:
        path.unlink()


def _converted(path: Path, *, has_earlier: bool) -> str:
    text = script.read(path).replace(_MARK, script.CREATED)
    python = call.word_in(text) or ""
    text = text.replace(_CALL.replace("PYTHON", python), call.lines(python))
    for line in _FINDS_EARLIER:
        text = text.replace(line, "")
    return _RUNS_EARLIER.sub(lambda _: earlier.LINES if has_earlier else "", text)
