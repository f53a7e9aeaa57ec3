"""What the flags that are passed on to `git commit` mean for its message."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from commitwright.errors import CommitwrightError

_TAKE_A_VALUE = ("--author", "--date", "--cleanup", "--trailer")
# These would bring their own message, or commit something other than what the message describes.
_CONFLICTING = (
    *("--message", "--file", "--reuse-message", "--reedit-message", "--fixup", "--squash", "--template"),
    *("--include", "--only", "--patch", "--interactive", "--pathspec-from-file"),
)
_CONFLICTING_LETTERS = frozenset("mFCctiop")


@dataclass(frozen=True)
class CommitFlags:
    """None stands for a flag that was not given."""

    arguments: tuple[str, ...] = ()
    amend: bool = False
    tracked: bool = False
    """Whether every tracked file is committed, staged or not."""
    edit: bool | None = None
    verbose: bool | None = None
    cleanup: str | None = None


def read_flags(arguments: Sequence[str]) -> CommitFlags:
    """As for git, a long flag may be abbreviated, and the last of two opposite flags wins."""
    flags, rest = CommitFlags(tuple(arguments)), iter(arguments)
    for flag in rest:
        name, equals, value = flag.partition("=")
        is_long = flag.startswith("--")
        letters = "" if is_long else re.split("[Su]", flag)[0]  # -S and -u run on into a value
        conflicts = is_long and any(option.startswith(name) for option in _CONFLICTING)
        if not flag.startswith("-") or conflicts or _CONFLICTING_LETTERS.intersection(letters):
            raise CommitwrightError(
                f"'{flag}' would change the message or the files: stage what you want, and leave it out"
            )
        if is_long and not equals and any(option.startswith(name) for option in _TAKE_A_VALUE):
            value = next(rest, "")
        turns_on = not name.startswith("--no-")
        word = name.removeprefix("--no-").removeprefix("--")
        if len(word) > 1 and "amend".startswith(word):
            flags = replace(flags, amend=turns_on)
        if len(word) > 1 and "cleanup".startswith(word):
            flags = replace(flags, cleanup=value if turns_on else "default")
        if word == "all" or "a" in letters:
            flags = replace(flags, tracked=turns_on)
        if (is_long and "edit".startswith(word)) or "e" in letters:
            flags = replace(flags, edit=turns_on)
        if (word.startswith("verb") and "verbose".startswith(word)) or "v" in letters:
            flags = replace(flags, verbose=turns_on)
    return flags
