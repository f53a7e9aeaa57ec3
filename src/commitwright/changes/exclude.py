"""Leaves out the paths that a project does not want described. Patterns are those of gitignore."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import normalize

from commitwright.changes.diff import Change
from commitwright.errors import CommitwrightError

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

# Gitignore would take these without complaint, and match nothing that their author had in mind.
_MISTAKES = {
    r"^\s*!?\s*$": "is empty",
    r"^#": r"is a comment to git; for a name that starts with #, write \#",
    r"\{[^{}]*,[^{}]*\}": "has braces, which gitignore lacks; make each choice an item of the list",
    r"^\S*[/*]\S*[,;] *\S*[/*]|^\S+/ +\S|\*\S* +\*|\|": "holds several patterns; make each an item",
    r"^\^|\$$|\.\*\\\.|\.\+|^re:": "looks like a regular expression; write it as in .gitignore, such as *.sql",
    r"^!?(?:~/|[A-Za-z]:[\\/])|(?:^|/)\.\.(?:/|$)": "points outside the repository; write it like /internal",
    r"""^(["']).*\1$""": "has a second pair of quotes",
}


@dataclass(frozen=True)
class Exclusions:
    lists: tuple[tuple[str, ...], ...] = ()
    """One for each settings file. A `!` works within its own list, so that no file can expose what another hides."""

    def visible(self, change: Change) -> Change:
        """Without the files that are excluded under their new or their old name."""
        if not self.lists:
            return change
        return tuple(file for file in change if not any(map(self._matches, {file.path, file.old_path})))

    def _matches(self, path: str) -> bool:
        return any(spec.match_file(_folded(path)) for spec in self._specs)

    @cached_property
    def _specs(self) -> list["GitIgnoreSpec"]:
        from pathspec import GitIgnoreSpec

        return [GitIgnoreSpec.from_lines(map(_folded, patterns), backend="simple") for patterns in self.lists]


def as_gitignore(patterns: Sequence[str], top: Path | None, origin: str) -> tuple[str, ...]:
    """The lines of a gitignore file that excludes what these patterns mean. One that cannot mean it is an error."""
    for number, pattern in enumerate(patterns):
        cause = next((cause for mistake, cause in _MISTAKES.items() if re.search(mistake, pattern.strip())), None)
        if top and pattern.startswith(f"{top}/"):
            cause = f"is a full path; write it from the top folder: {pattern.removeprefix(str(top))}"
        if number == 0 and pattern.strip().startswith("!"):
            cause = "would bring back a file, but no pattern before it excludes any; leave out the !"
        if cause:
            raise CommitwrightError(f"{origin}: nothing was sent, because the exclude pattern '{pattern}' {cause}")
    return tuple(line for pattern in patterns for line in _readings(pattern.strip(), top))


def _readings(pattern: str, top: Path | None) -> list[str]:
    sign = "!" if pattern.startswith("!") else ""
    pattern = re.sub(r"\\(?=[\w*]|$)", "/", pattern.removeprefix("!"))  # as typed on Windows
    pattern = re.sub(r"/(?:\.?/)+", "/", re.sub(r"^\./", "/", pattern))
    first, _, rest = pattern.rstrip("/").partition("/")
    # Git ties `docs/internal` to the top folder. Where that has no `docs`, it can only mean a deeper one.
    if first and rest and not sign and not (top and any(top.glob(first))):
        pattern = f"**/{pattern}"
    # In `app/[id]/` the brackets are part of a folder's name, and in `*.py[cod]` they are a set.
    literal = re.sub(r"(?<!\\)([\[\]])", r"\\\1", pattern)
    if literal == pattern or (top and (top / pattern.strip("/*")).exists()):
        return [sign + literal]
    return (
        [sign + literal, sign + pattern]
        if re.search(r"\[[^\[\]/]+\]", pattern) and _is_valid(pattern)
        else [sign + literal]
    )


def _is_valid(pattern: str) -> bool:
    """False for a name such as `[user-id]`, which as a set has a range that runs backwards."""
    return all(low <= high for low, high in re.findall(r"(?=(\w)-(\w)[^\[\]]*\])", pattern.lower()))


def _folded(text: str) -> str:
    """Case and the form of accents differ between systems, and must not decide what is sent."""
    return normalize("NFC", text).lower()
