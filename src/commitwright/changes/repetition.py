"""Finds files that are alike and text that files share, so that neither crowds out the rest of a change."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import groupby
from math import prod

from commitwright.changes.diff import FileChange
from commitwright.changes.shorten import shorten_evenly
from commitwright.patterns import lazy_regex

_FEW = 3
"""Up to this many alike files count in full."""
_MIN_SHARED_CHARS = 120
_CONTEXT_AND_NUMBERS = lazy_regex(r"^[ @].*\n?|\d+", re.M)
_SHARED = "\\ {} lines as in another file"


def _edits(file: FileChange) -> int:
    return hash(_CONTEXT_AND_NUMBERS.sub("", file.raw))


def _kind(file: FileChange) -> tuple[str, ...]:
    return file.status, file.role, file.path.rpartition(".")[2]


# Files are alike if they have the same edits, or are of one kind and have the same name, folder or top folder.
_LIKENESSES: tuple[Callable[[FileChange], Hashable], ...] = (
    _edits,
    lambda file: (_kind(file), file.path.rpartition("/")[2]),
    lambda file: (_kind(file), file.path.rpartition("/")[0]),
    lambda file: (_kind(file), file.path.partition("/")[0]),
)


def varied_first(files: Sequence[FileChange]) -> list[FileChange]:
    """Each group of alike files takes its turn with a few of them. Within a turn, the order stays."""
    turns, order = [0] * len(files), list(range(len(files)))
    for likeness in _LIKENESSES:
        seen = Counter[Hashable]()
        for number in order:
            group = likeness(files[number])
            turns[number] = max(turns[number], seen[group] // _FEW)
            seen[group] += 1
        order = sorted(range(len(files)), key=turns.__getitem__)
    return [files[number] for number in order]


def without_copies(files: Sequence[FileChange], kept: int) -> list[FileChange]:
    """Only the first `kept` of many files whose edits differ in nothing but numbers."""
    seen, result = Counter[int](), []
    for file in files:
        edits = _edits(file)
        seen[edits] += 1
        if seen[edits] <= kept:
            result.append(file)
    return result


def crowding(files: Sequence[FileChange]) -> dict[FileChange, float]:
    """What to divide each file's weight by, so that many alike files together weigh as much as a few."""
    sizes = []
    for likeness in _LIKENESSES:
        groups = list(map(likeness, files))
        sizes.append(list(map(Counter(groups).__getitem__, groups)))
    return {file: max(1, prod(own) ** (1 / len(own)) / _FEW) for file, *own in zip(files, *sizes, strict=True)}


def without_shared_text(patches: Mapping[FileChange, str], limit: int) -> dict[FileChange, str]:
    """A passage that several files have is shown in the first: `limit` characters, or all if it is the only edit."""
    holders = Counter(line for patch in patches.values() for line in set(patch.split("\n")) if _is_edit(line))
    result, seen = {}, set[str]()
    for file, patch in patches.items():
        lines, parts = patch.split("\n"), []
        has_own_edits = any(holders[line] == 1 for line in lines)
        for is_shared, group in groupby(lines, key=lambda line: holders[line] > 1):
            run = list(group)
            text = "\n".join(run)
            if is_shared and len(text) >= _MIN_SHARED_CHARS:
                if seen.issuperset(run):
                    text = _SHARED.format(len(run))
                elif has_own_edits:
                    text = shorten_evenly(text, max(limit, _MIN_SHARED_CHARS))
            parts.append(text)
        result[file] = "\n".join(parts)
        seen.update(lines)
    return result


def _is_edit(line: str) -> bool:
    return line.startswith(("+", "-"))
