"""Leaves out the paths that a project does not want described. Patterns are those of gitignore."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING
from unicodedata import normalize

from commitwright.changes.diff import Change
from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo
from commitwright.patterns import lazy_regex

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
_VARIABLE = lazy_regex(r"!?(?P<name>\$\{\w+\}|\$\(\w+\)|\$[A-Za-z_][\w:]*|%\w+%)(?:[/\\]|$)")
_EXTENSION = lazy_regex(r"(?P<folder>.*/)?(?P<extension>(?:\.\w+)+)")
_SETTINGS_FILE = ".commitwright.toml"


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
        if (variable := _VARIABLE.match(pattern.strip())) and not (top and (top / variable["name"]).exists()):
            cause = "starts with a variable, which is not expanded; write it from the top folder, like /internal"
        if number == 0 and pattern.strip().startswith("!"):
            cause = "would bring back a file, but no pattern before it excludes any; leave out the !"
        if cause:
            raise CommitwrightError(f"{origin}: nothing was sent, because the exclude pattern '{pattern}' {cause}")
    return tuple(line for pattern in patterns for line in _readings(pattern.strip(), top))


def refuse_nested_exclude(top: Path, change: Change) -> None:
    """Unlike a .gitignore, a settings file counts only in the top folder, which its author may not know."""
    paths = {path for file in change for path in (file.path, file.old_path)}
    folders = {folder for path in paths for folder in PurePosixPath(path).parents[:-1]}
    for name in sorted(folder / _SETTINGS_FILE for folder in folders):
        if not os.path.isfile(top / name):  # noqa: PTH113 - pathlib raises on a name that is too long for the system
            continue
        text = (top / name).read_text(encoding="utf-8-sig", errors="replace")
        if re.search(r"(?im)^[^#\n]*exclude\w*\W*=(?!\s*\[\s*\])", text):
            raise CommitwrightError(
                f"{name}: nothing was sent, because exclude is read only in the top folder; "
                f"move the patterns to the {_SETTINGS_FILE} there"
            )


def _readings(pattern: str, top: Path | None) -> list[str]:
    """A pattern that excludes gets every reading that its author may have meant; one that brings back does not."""
    sign = "!" if pattern.startswith("!") else ""
    pattern = re.sub(r"\\(?=[\w*]|$)", "/", pattern.removeprefix("!"))  # as typed on Windows
    pattern = re.sub(r"/(?:\.?/)+", "/", re.sub(r"^\./", "/", pattern))
    meanings = [pattern] if sign else [_at_any_depth(pattern, top), *_other_meanings(pattern, top)]
    return [sign + line for meaning in meanings for line in _bracket_readings(meaning, top)]


def _at_any_depth(pattern: str, top: Path | None) -> str:
    """Git ties `docs/internal` to the top folder. Where that has no `docs`, it can only mean a deeper one."""
    first, _, rest = pattern.rstrip("/").partition("/")
    return f"**/{pattern}" if first and rest and not (top and any(top.glob(first))) else pattern


def _other_meanings(pattern: str, top: Path | None) -> Iterator[str]:
    """For a path that is not there: `.sql` is an extension, and `shop/internal` starts with the repository's name."""
    if top and (top / re.sub(r"[^/]*[*?].*", "", pattern).strip("/")).exists():
        return
    if extension := _EXTENSION.fullmatch(pattern):
        yield _at_any_depth(f"{extension['folder'] or ''}*{extension['extension']}", top)
    folders = top.parts if top else ()
    for depth in range(1, len(folders)):
        own_folders = re.escape("/".join(folders[-depth:]))
        if inside := re.fullmatch(rf"/?{own_folders}(/.+)", pattern, re.I):
            yield inside[1]


def _bracket_readings(pattern: str, top: Path | None) -> list[str]:
    """In `app/[id]/` the brackets are part of a folder's name, and in `*.py[cod]` they are a set."""
    literal = _escaped(pattern)
    may_be_set = re.search(r"(?<!\\)\[[^\[\]/]+\]", pattern) and _is_valid(pattern)
    return [literal, pattern] if may_be_set and not (top and _names_exist(pattern, top)) else [literal]


def _escaped(pattern: str) -> str:
    return re.sub(r"(?<!\\)([\[\]])", r"\\\1", pattern)


def _names_exist(pattern: str, top: Path) -> bool:
    """Whether each part with brackets is the name of a file or folder, at any depth."""
    names = [name for name in pattern.split("/") if "[" in name]
    if (top / pattern[: pattern.rindex(names[-1]) + len(names[-1])].strip("/")).exists():
        return True
    if not all(name.startswith("[") for name in names):
        return False
    paths = Repo(top).ask("ls-files", "-z", "--", *(f":(icase)*{_escaped(name)}*" for name in names)) or ""
    return set(map(_folded, names)) <= set(re.split("[/\0]", _folded(paths)))


def _is_valid(pattern: str) -> bool:
    """False for a name such as `[user-id]`, which as a set has a range that runs backwards."""
    return all(low <= high for low, high in re.findall(r"(?=(\w)-(\w)[^\[\]]*\])", pattern.lower()))


def _folded(text: str) -> str:
    """Case and the form of accents differ between systems, and must not decide what is sent."""
    return normalize("NFC", text).lower()
