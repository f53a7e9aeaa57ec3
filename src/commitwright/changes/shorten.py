"""Fits a patch into a number of characters, without making a removed and an added line look alike."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from itertools import groupby
from os.path import commonprefix

from commitwright.changes.sampling import sample
from commitwright.changes.secrets import MASK
from commitwright.patterns import lazy_regex

CUT = "\\ Cut short"
"""The last line of a patch whose end did not fit."""

_HUNK_NUMBERS = lazy_regex(r"^@@ [-+0-9, ]+ @@", re.M)
_FILE_HEADING = lazy_regex(r"^diff --git a/.* b/(.*)$", re.M)
# Git's remark on a missing final newline stays with the line that it is about.
_LINE = lazy_regex(r"^[-+ ].*(?:\n\\.*)?|^.+", re.M)
_INVISIBLE = "\\ {} more lines differ only in line endings or other invisible characters"
_LINE_CHARS, _MIN_LINE_CHARS = 200, 20
_MAX_ALIGNED_LINES = 4000  # aligning takes quadratic time


def shorten(patch: str, limit: int) -> str:
    """A patch that fits is unaltered. Any other loses what matters least, step by step, and at last its end."""
    return _shortened(patch, limit, _start)


def shorten_evenly(patch: str, limit: int) -> str:
    """Like `shorten`, for the patch of one file, but its removed and its added lines share the room."""
    return _shortened(patch, limit, _both_sides)


def _shortened(patch: str, limit: int, cut: Callable[[list[str], int], str]) -> str:
    if len(patch) <= limit:
        return patch
    lines = _LINE.findall(_HUNK_NUMBERS.sub("@@", _FILE_HEADING.sub(r"file \1", patch)))
    for step in (_without_margin, _without_invisible_edits, _clipped, _without_context):
        lines = step(lines)
        if sum(map(len, lines)) + len(lines) - 1 <= limit:
            return "\n".join(lines)
    return cut(lines, limit)


def excerpts(lines: Iterable[str], width: int) -> dict[str, str]:
    """For each line of a patch, about `width` characters that tell it from every line of the other sign."""
    distinct = set(lines)
    opposite = {sign: sorted(line[1:] for line in distinct if line[0] == other) for sign, other in ("+-", "-+")}
    found = {line: line[0] + _excerpt(line[1:], opposite.get(line[0], []), width) for line in distinct}
    alike = defaultdict(list)
    for line, excerpt in found.items():
        if line[0] in opposite:
            alike[excerpt[1:]].append(line)
    for group in alike.values():
        if len({line[0] for line in group}) > 1 and len({line[1:] for line in group}) > 1:
            found |= {line: line for line in group}
    return found


def _excerpt(text: str, others: list[str], width: int) -> str:
    """The start of a text, and the place where it first differs from the most similar of the sorted `others`."""
    if len(text) <= width:
        return text
    place, quarter = bisect_left(others, text), width // 4
    neighbours = (other for other in others[max(place - 1, 0) : place + 2] if other != text)
    shared = max((len(_shared_start([text, other])) for other in neighbours), default=0)
    if shared < width - quarter:
        return f"{text[:width]}…"
    end = shared + 2 * quarter
    return f"{text[:quarter]}…{text[shared - quarter : end]}" + "…" * (end < len(text))


def _shared_start(texts: list[str]) -> str:
    return commonprefix(texts)  # noqa: RUF071


def _without_margin(lines: list[str]) -> list[str]:
    """Removes the indentation that all lines share."""
    code = {line for line in lines if line[0] in "+- " and line[1:].partition("\n")[0].strip()}
    shared = _shared_start([line[1:] for line in code])
    margin = len(shared) - len(shared.lstrip(" \t"))
    return [line[0] + line[1 + margin :] if line in code else line for line in lines]


def _without_invisible_edits(lines: list[str]) -> list[str]:
    """A change of line endings rewrites every line, which would hide the real edits."""
    result = []
    for edited, group in groupby(lines, key=lambda line: line[0] in "+-"):
        run = list(group)
        result += _visible_edits(run) if edited and len(run) <= _MAX_ALIGNED_LINES else run
    return result


def _visible_edits(run: list[str]) -> list[str]:
    old, new = ([line[1:] for line in run if line[0] == sign] for sign in "-+")
    # A masked secret, or a byte that is not UTF-8, may stand for different things on the two sides.
    same = {text for text in set(old) & set(new) if MASK not in text and "\ufffd" not in text}
    if 2 * sum(line[1:] in same for line in run) <= len(run):
        return run
    result, invisible = [], 0
    for step, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        removed, added = old[old_start:old_end], new[new_start:new_end]
        if step == "equal":
            removed = added = [text for text in removed if text not in same]
            invisible += old_end - old_start - len(removed)
        result += [*(f"-{text}" for text in removed), *(f"+{text}" for text in added)]
    shorter = [_INVISIBLE.format(invisible), *result]
    return shorter if invisible else run


def _clipped(lines: list[str]) -> list[str]:
    short = excerpts(lines, _LINE_CHARS)
    return [short[line] for line in lines]


def _without_context(lines: list[str]) -> list[str]:
    """Unchanged lines stay only where a line was moved past them, which nothing else would show."""
    runs = [list(group) for _, group in groupby(lines, key=lambda line: line[0] if line[0] in " @" else "")]
    result = []
    for before, run, after in zip([[], *runs], runs, [*runs[1:], []], strict=False):
        edits = {line for line in before if line[0] in "+-" and any(map(str.isalnum, line))} if run[0][0] == " " else ()
        if run[0][0] != " " or any(("+" if line[0] == "-" else "-") + line[1:] in edits for line in after):
            result += run
    return result


def _both_sides(lines: list[str], limit: int) -> str:
    if not {"-", "+"} <= {line[0] for line in lines}:
        return _start(lines, limit)
    room = limit - len(CUT)
    short = excerpts(lines, max(room // 3, _MIN_LINE_CHARS))  # so that a line of each side fits
    lines = [short[line] for line in lines]
    kept = [lines[number] for number in sample(lines, room)]
    while kept and kept[-1].startswith("@@"):
        kept.pop()
    return "\n".join([*kept, CUT]) if room >= 0 else ""


def _start(lines: list[str], limit: int) -> str:
    room, result = limit - len(CUT), []
    for line in lines:
        if len(line) >= room:
            if room > max(limit // 2, 2):
                result.append(f"{line[: room - 2]}…")
            break
        result.append(line)
        room -= len(line) + 1
    return "\n".join([*result, CUT]) if room >= 0 else ""
