"""Turns CommitChronicle's record of one changed file back into git's format.

The data set keeps only what git prints below a file's heading, and cleans that. It trims every line, so context loses
its leading space. It drops blank context, and each hunk heading that names no function. Rows that were never cleaned,
such as a study's curated set, pass through as they are.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from commitwright.changes.diff import OMISSION_NOTE

_HEADING = re.compile(r"@@ -(\d{1,9})(?:,(\d{1,9}))? \+(\d{1,9})(?:,(\d{1,9}))? @@(.*)")
_BINARY = re.compile(r"Binary files (?:.+ )?differ\s*")
_SUBMODULE = re.compile(r"(?:[-+]Subproject commit [0-9a-f]{40,64}\n?)+")
_NO_NEWLINE = "\\ No newline at end of file"
_FILE_MODE, _SUBMODULE_MODE = "100644", "160000"


@dataclass
class _Hunk:
    heading: re.Match[str] | None
    lines: list[str] = field(default_factory=list)

    def count(self, *signs: str) -> int:
        return sum(line.startswith(signs) for line in self.lines)


def patch_of(mod: Mapping[str, str | None]) -> str | None:
    """None if the record names no file."""
    old, new = (re.sub(r"[\r\n]", " ", mod.get(side) or "") for side in ("old_path", "new_path"))
    if not (old or new):
        return None
    old, new, diff = old or new, new or old, mod.get("diff") or ""
    mode = _SUBMODULE_MODE if _SUBMODULE.fullmatch(diff) else _FILE_MODE
    notes = {
        "ADD": [f"new file mode {mode}"],
        "DELETE": [f"deleted file mode {mode}"],
        "COPY": [f"copy from {old}", f"copy to {new}"],
    }.get((mod.get("change_type") or "").strip().upper())
    if notes is None:
        notes = [f"rename from {old}", f"rename to {new}"] * (old != new) + [f"index 0000000..0000000 {mode}"]
    if omission := OMISSION_NOTE.match(diff):  # a curated set says so where it cut or withheld a patch
        notes.append(omission[0])
        diff = diff[omission.end() + 1 :]
    body = [diff.strip()] if _BINARY.fullmatch(diff) else _body(_below_file_heading(diff, new))
    return "\n".join([f"diff --git a/{new} b/{new}", *notes, *body])


def _below_file_heading(diff: str, path: str) -> str:
    """Rows made by other tools may keep the heading. Only one that names this very file is not content."""
    names = rf"--- .*\n\+\+\+ (?:(?:b/)?{re.escape(path)}|/dev/null)\t?\n(?=@@ )"
    if diff.startswith(("diff --git ", "--- ")) and (found := re.match(rf"(?:diff .*\n(?:[a-z].*\n)*)?{names}", diff)):
        return diff[found.end() :]
    return diff


def _body(diff: str) -> list[str]:
    hunks = _hunks(diff)
    # Neither a leading space nor a heading without a function survives the cleaning.
    cleaned = not re.search(r"^ |^@@.*@@\r?$", diff, re.M)
    if cleaned:
        for hunk, growth in zip(hunks, _growths(hunks), strict=True):
            if growth is not None:
                _restore_context(hunk, growth)
    body = []
    for hunk in hunks:
        body += [hunk.heading[0] if hunk.heading and not cleaned else _counted_heading(hunk), *hunk.lines]
    return body


def _hunks(diff: str) -> list[_Hunk]:
    """Hunks without a heading count as one. They can only come first, since git repeats the last function it found."""
    hunks = [_Hunk(None)]
    for line in filter(None, diff.split("\n")):
        if heading := _HEADING.fullmatch(line):
            hunks.append(_Hunk(heading))
        else:
            marked = line.startswith(("+", "-", " ", _NO_NEWLINE))
            hunks[-1].lines.append(line if marked else f" {line}")
    return [hunk for hunk in hunks if hunk.heading or hunk.lines]


def _growths(hunks: list[_Hunk]) -> list[int | None]:
    """Each hunk's added minus removed lines, or None if unknown.

    A heading's sizes give this for its own hunk, and its line numbers give it for a hunk without a heading above.
    """
    growths: list[int | None] = []
    for hunk in hunks:
        if not hunk.heading:
            growths.append(None)
            continue
        old_start, old_size, new_start, new_size = (int(number or 1) for number in hunk.heading.groups()[:4])
        # Lines of either sign may be context, but the old side has room for only so many.
        surplus = max(0, hunk.count("+") - hunk.count("-") - (new_size - old_size))
        fits = hunk.count(" ", "-") + surplus <= old_size
        if fits and len(growths) == 1 and not hunks[0].heading:
            growths[0] = new_start - old_start
        growths.append(new_size - old_size if fits else None)
    return growths


def _restore_context(hunk: _Hunk, growth: int) -> None:
    """Turns lines back into context until the hunk has the given growth.

    A trimmed context line that starts with a sign, as a list item does, looks like an added or removed line.
    """
    lines, surplus = hunk.lines, hunk.count("+") - hunk.count("-") - growth
    sign = "+" if surplus > 0 else "-"
    candidates = [place for place, line in enumerate(lines) if line.startswith(sign)]
    if not surplus or abs(surplus) > len(candidates) or abs(surplus) == hunk.count("+", "-"):
        return

    first_words = {_first_word(line) for line in lines if line.startswith("-" if sign == "+" else "+")}

    def likeness_to_a_change(place: int) -> tuple[bool, bool, int]:
        """Higher if the other side has the same first word, a list item has two signs, or the line is mid-hunk."""
        signs = "".join(line[0] for line in lines[max(place - 1, 0) : place + 2])
        changed = _first_word(lines[place]) in first_words or _first_word(lines[place]) == sign
        return changed, "-+" in signs, min(place, len(lines) - 1 - place)

    for place in sorted(candidates, key=likeness_to_a_change)[: abs(surplus)]:
        lines[place] = f" {lines[place]}"


def _first_word(line: str) -> str:
    """The first word after the sign."""
    return line[1:].lstrip().partition(" ")[0]


def _counted_heading(hunk: _Hunk) -> str:
    old_size, new_size = hunk.count(" ", "-"), hunk.count(" ", "+")
    old_start, new_start, function = (
        hunk.heading.group(1, 3, 5) if hunk.heading else (min(old_size, 1), min(new_size, 1), "")
    )
    return f"@@ -{old_start},{old_size} +{new_start},{new_size} @@{function}"
