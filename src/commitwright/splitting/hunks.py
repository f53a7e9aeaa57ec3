"""The pieces that a change can be divided into. Their text is redacted, and serves only to plan by."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise, takewhile

from commitwright.changes.diff import Change, FileChange
from commitwright.changes.noise import is_generated

_HEADING = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)(?:,\d+)? @@")
_CONTEXT_LINES = 3


@dataclass(frozen=True, eq=False)
class Hunk:
    place: int
    """That of its file among all the changed files."""
    file: FileChange = field(repr=False)
    lines: tuple[str, ...] = field(default=(), repr=False)
    """Its part of the patch, from a heading on."""
    start: tuple[int, int] | None = None
    """The number of old and of new lines before it. None if it is all of the file's change."""
    is_close: bool = False
    """Whether git shows it under one heading with the hunk before it."""
    excluded: bool = False

    def edits(self, sign: str) -> list[str]:
        return [line[1:] for line in self.lines if line.startswith(sign)]

    @property
    def line(self) -> int | None:
        """The number of its first edited line in the new file."""
        context = () if self.is_close else list(takewhile(lambda line: line.startswith(" "), self.lines[1:]))
        return self.start[1] + len(context) + 1 if self.start else None

    @property
    def size(self) -> tuple[int, int]:
        """Added and removed lines."""
        return (
            (len(self.edits("+")), len(self.edits("-"))) if self.start else (self.file.additions, self.file.deletions)
        )


def hunks_of(files: Sequence[FileChange], visible: Change) -> list[Hunk]:
    """In the order of the patch, with the files that are not `visible` last."""
    shown = {file: file for file in visible}  # equal, but these know more about where their secrets are
    found = [hunk for place, file in enumerate(files) if file in shown for hunk in _divided(place, shown[file])]
    return found + [Hunk(place, file, excluded=True) for place, file in enumerate(files) if file not in shown]


def change_of(hunks: Iterable[Hunk], everything: Sequence[Hunk]) -> Change:
    """What a commit of these hunks would show, less the excluded files."""
    chosen, files = set(hunks), []
    for _, of_file in groupby((hunk for hunk in everything if not hunk.excluded), lambda hunk: hunk.place):
        siblings = list(of_file)
        if chosen.issuperset(siblings):
            files.append(siblings[0].file)
        elif not chosen.isdisjoint(siblings):
            raw = "\n".join(
                line
                for before, hunk in pairwise([None, *siblings])
                if hunk and hunk in chosen
                for line in hunk.lines[hunk.is_close and before in chosen :]
            )
            counts = raw.count("\n+"), raw.count("\n-")
            files.append(replace(siblings[0].file, raw=raw, additions=counts[0], deletions=counts[1], uncut=""))
    return tuple(files)


def _divided(place: int, file: FileChange) -> list[Hunk]:
    """The file is redacted as a whole and cut afterwards, since what gives a secret away may be in another hunk."""
    if file.by_tool or is_generated(file.raw) or file.kind == "submodule":
        return [Hunk(place, file)]
    whole = [Hunk(place, file, tuple(file.essentials.split("\n")))]
    is_plain = file.status == "modified" and file.kind == "text" and not (file.new_mode or file.is_notebook)
    if not is_plain or file.new_line_ending or not file.hunks or file.hunks.count("\n") != file.raw.count("\n"):
        return whole
    lines, cuts = file.hunks.split("\n"), list(_cuts(file.raw.split("\n")))
    hunks = [
        Hunk(place, file, (lines[heading], *lines[first:end]), start, is_close=first > heading + 1)
        for (heading, first, start), end in zip(cuts, [*map(_end_before, cuts[1:]), len(lines)], strict=False)
    ]
    return hunks if len(hunks) > 1 else whole


def _end_before(cut: tuple[int, int, tuple[int, int]]) -> int:
    heading, first, _ = cut
    return heading if first == heading + 1 else first


def _cuts(lines: Sequence[str]) -> Iterator[tuple[int, int, tuple[int, int]]]:
    """For each hunk, the places in the patch of its heading and of its first line, and where it starts in the file.

    Edits are one hunk if only blank lines and punctuation lie between them, which git often matches by chance.
    """
    heading = old = new = 0
    gap: list[str] = []
    has_edits = False
    for number, line in enumerate(lines):
        if found := _HEADING.match(line):
            heading, old, new, gap, has_edits = number, max(int(found[1]) - 1, 0), max(int(found[2]) - 1, 0), [], False
            yield heading, number + 1, (old, new)
        elif line.startswith(" "):
            old, new = old + 1, new + 1
            gap.append(line)
        elif line.startswith(("+", "-")):
            if has_edits and re.search(r"\w", "".join(gap)):
                yield heading, number - min(len(gap), _CONTEXT_LINES), (old, new)
            old, new, gap, has_edits = old + (line[0] == "-"), new + (line[0] == "+"), [], True
