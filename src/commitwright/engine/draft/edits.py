"""Splits a file's patch into edits, each with the place where it lies and the tokens that it swaps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from commitwright.changes.diff import FileChange
from commitwright.engine.draft.definitions import Heading, definition, headings, indent_of
from commitwright.patterns import lazy_regex

Form = Literal["prose", "settings", "code"]

COMMENT = lazy_regex(r"\s*(?://[/!]?|/\*+|\*(?: |/|$)|#(?: |$)|<!--|-- )\s*(.*?)\s*(?:\*/|-->)?$")
KEY = lazy_regex(r"""\s*(?:- )?["']?([A-Za-z_@$][\w@/.:-]*?)["']?(?::(?: +|$)| *= *(?!=))(.*?),?$""")

_MAX_LINE = 2000
_MAX_COMPARED_TOKENS = 100
_TOKEN = lazy_regex(r"""https?://[^\s)"'>`]+|(?<!\w)--\w[\w-]*|\d+(?:\.\d+)+|[\w$]+|&&|\|\||\?[?.]|[=!<>]=+|[-=]>|\S""")
_TRAILING_COMMENTS = {
    mark: (rf"""((?:[^"'`]|"[^"]*"|'[^']*'|`[^`]*`)*?\S)\s+{mark}(?: .*)?$""") for mark in ("//", "#")
}
_IMPORT = lazy_regex(
    r"""\s*(?:import\b|from \S+ import |#\s*include|use [\w:]+.*[;{]$|export .* from |"[\w./-]+"$)"""
    r"""|(?:const|let|var) [^=]+= require\("""
)
_INLINE_TEST = lazy_regex(r"\s*(?:#\[(?:cfg\(test\)|\w*test\b)|mod tests\b)")
_SECTION = r"\[+([\w.:-]+)\]+$"
_PROSE_FILE = r"(?i)\.(?:mdx?|rst|adoc|ngdoc)$|(?:^|/)(?:readme|licen[sc]e|authors|notice)(?:\.txt)?$"
_SETTINGS_FILE = r"\.(?:json[c5]?|ya?ml|toml|ini|cfg|conf|properties|xml|txt|in|mod)$|(?:^|/)\.[\w-]+$"


def form_of(file: FileChange) -> Form:
    if file.role == "changelog" or re.search(_PROSE_FILE, file.path):
        return "prose"
    if file.path.endswith(".txt") and file.role == "docs":
        return "prose"
    return "settings" if re.search(_SETTINGS_FILE, file.path) else "code"


class Swap(NamedTuple):
    """Tokens that gave way to others. One of the two sides may be empty."""

    old: tuple[str, ...]
    new: tuple[str, ...]
    before: tuple[str, ...]
    """All the tokens that now stand before them in the edit."""
    after: tuple[str, ...]
    edit: "Edit"

    @property
    def in_string(self) -> bool:
        return sum(map(self.before.count, "\"'`")) % 2 == 1


@dataclass(eq=False)
class Edit:
    """A run of removed and added lines."""

    file: FileChange
    removed: list[str]
    added: list[str]
    above: list[str]
    """The lines of the hunk before it, as they are after the change."""
    below: list[str]
    hunk_heading: str
    old_headings: list[Heading] = field(default_factory=list)
    new_headings: list[Heading] = field(default_factory=list)
    section: str = ""

    @cached_property
    def form(self) -> Form:
        return form_of(self.file)

    @cached_property
    def old(self) -> list[str]:
        """The removed lines that matter: no blank ones, comments, imports or inline tests."""
        return self._substance(self.removed)

    @cached_property
    def new(self) -> list[str]:
        return self._substance(self.added)

    @property
    def has_imports(self) -> bool:
        return self.form == "code" and any(map(_IMPORT.match, self.removed + self.added))

    @property
    def is_cosmetic(self) -> bool:
        """Whether it touches only comments and blank lines."""
        return not (self.size or self.has_imports)

    @cached_property
    def size(self) -> int:
        return len(self.old) + len(self.new)

    @cached_property
    def place(self) -> str:
        """The innermost section, key, function or type that the edit lies in, if the patch shows one."""
        if self.form == "prose":
            return self.section
        depth = min(map(indent_of, filter(str.strip, self.removed + self.added)), default=0)
        for line in reversed([self.hunk_heading, *self.above]):
            if self.form == "settings" and (section := re.match(_SECTION, line)):
                return "" if line is self.hunk_heading else section[1]
            if indent_of(line) >= depth or not re.match(
                r"\s*(?!\w+:$)[\w$}]" if self.form == "code" else r"\s*\S", line
            ):
                continue
            if self.form == "settings":
                if not COMMENT.match(line):  # git's heading is the last line at the margin, which may be no parent
                    return key[1] if line is not self.hunk_heading and (key := KEY.match(line)) else ""
            elif (found := definition(line)) and found.kind != "constant":
                return found.name
            elif not line.lstrip().startswith("}") or line.strip() in ("}", "};"):
                depth = indent_of(line)
        return ""

    @cached_property
    def swaps(self) -> list[Swap]:
        return self.swaps_between(self.old, self.new)

    def swaps_between(self, removed: list[str], added: list[str]) -> list[Swap]:
        """Line breaks do not count. A long rewrite is one swap, since comparing it takes quadratic time."""
        if len(removed) == len(added) > 1:
            by_line = [swap for old, new in zip(removed, added, strict=True) for swap in self._compare([old], [new])]
            if len(by_line) <= 2 * len(added) and all(swap.before or swap.after for swap in by_line):
                return by_line
        return self._compare(removed, added)

    def _compare(self, removed: list[str], added: list[str]) -> list[Swap]:
        old, new = (tuple(_TOKEN.findall("\n".join(lines))) for lines in (removed, added))
        start = _shared_start(old, new)
        end = _shared_start(old[start:][::-1], new[start:][::-1])
        before, after = old[start : len(old) - end], new[start : len(new) - end]
        spans = [(0, len(before), 0, len(after))] * (old != new)
        if before and after and max(len(before), len(after)) <= _MAX_COMPARED_TOKENS:
            steps = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
            spans = [step[1:] for step in steps if step[0] != "equal"]
        swaps = (Swap(before[a:b], after[c:d], new[: start + c], new[start + d :], self) for a, b, c, d in spans)
        return [swap for swap in swaps if self.form == "prose" or {*swap.old, *swap.new} - {",", ";"}]

    def _substance(self, lines: list[str]) -> list[str]:
        if self.form == "prose":
            return list(filter(str.strip, lines))
        kept: list[str] = []
        if any(map(_INLINE_TEST.match, [self.hunk_heading, *self.above])):
            return kept
        for line in lines:
            if _INLINE_TEST.match(line):
                break
            if line.strip() and not COMMENT.match(line) and not (self.form == "code" and _IMPORT.match(line)):
                kept.append(self.without_trailing_comment(line))
        return kept

    def without_trailing_comment(self, line: str) -> str:
        for mark, pattern in _TRAILING_COMMENTS.items():
            if f" {mark}" in line and mark in _comment_pattern(self.file.path) and (found := re.match(pattern, line)):
                return found[1]
        return line


def _comment_pattern(path: str) -> str:
    from commitwright.changes.syntax import syntax_of  # imported late, as few changes need it

    return syntax_of(path, "").comment


def _shared_start(old: tuple[str, ...], new: tuple[str, ...]) -> int:
    return next((n for n, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))


def edits_of(file: FileChange) -> Iterator[Edit]:
    for hunk in f"\n{file.hunks}".split("\n@@")[1:]:
        heading, *lines = (line[:_MAX_LINE].rstrip() or " " for line in hunk.split("\n") if not line.startswith("\\"))
        yield from _edits_in_hunk(file, heading, lines)


def _edits_in_hunk(file: FileChange, heading: str, lines: list[str]) -> Iterator[Edit]:
    before, after = ([line[1:] for line in lines if line[0] != sign] for sign in "+-")
    at_top = re.match(r" -[01]\b", heading) is not None
    old_headings, new_headings = (
        headings(side, at_top) if form_of(file) == "prose" else {} for side in (before, after)
    )
    old_start = new_start = 0
    for edited, group in groupby(lines, key=lambda line: line[0] in "+-"):
        run = list(group)
        removed, added = ([line[1:] for line in run if line[0] != sign] for sign in "+-")
        old_end, new_end = old_start + len(removed), new_start + len(added)
        if edited:
            yield Edit(
                file,
                removed,
                added,
                after[:new_start],
                after[new_end:],
                heading.partition("@@ ")[2],
                [found for number, found in old_headings.items() if old_start <= number < old_end],
                [found for number, found in new_headings.items() if new_start <= number < new_end],
                next((found.title for number, found in reversed(new_headings.items()) if number < new_start), ""),
            )
        old_start, new_start = old_end, new_end
