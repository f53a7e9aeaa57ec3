"""A change as blocks of counted features: its words, its paths, its shape and its author."""

import re
from collections import Counter
from pathlib import PurePosixPath

from commitwright.changes.cosmetic import only_comments, only_whitespace
from commitwright.changes.diff import Change, FileChange, within
from commitwright.changes.words import words
from commitwright.classify.rules import intent_of, main_file

Features = dict[str, int]
"""The first character of a name is its block: `w`, `p`, `s` or `a`."""

_MAX_FILES = 30
_MAX_CHARS = 5000
_OPERATOR = re.compile(r"&&|\|\||[=!]==?|\?\.|\?\?|=>|//|/\*|https?:|\d+\.\d+\.\d+|[!?;`#]")


def sample(change: Change) -> Change:
    """As much of a change as it takes to recognise it, which bounds the cost of any commit."""
    telling = sorted(change, key=lambda file: (file.by_tool or file.role == "data", file.role != "source"))
    return within(tuple(telling[:_MAX_FILES]), _MAX_CHARS)


def features(change: Change, author: str = "", part: Change | None = None) -> Features:
    """`part` is the change's `sample`, for a caller that has it already."""
    part = part or sample(change)
    found: Counter[str] = Counter()
    # Tests and docs accompany a change to the source, and say less about where it belongs.
    for file in [*([file for file in part if file.role == "source"] or part), main_file(part)]:
        found.update(_path_features(file))
    if author:
        found[f"a{author.partition(' <')[0]}"] = 1
    for file in part:
        if not file.by_tool:
            added, removed = (_terms("\n".join(lines)) for lines in (file.added, file.removed))
            found.update(f"w+{term}" for term in added)
            found.update(f"w-{term}" for term in removed)
            found.update(f"w>{term}" for term in added - removed)
            found.update(f"w<{term}" for term in removed - added)
            found.update(f"w={term}" for term in _terms("\n".join(file.lines(" ") + file.lines("@"))))
    found.update(f"s{name}" for name in _shape(change, part))
    return dict(found)


def _terms(text: str) -> set[str]:
    return {*words(text), *(re.sub(r"\d+", "0", mark) for mark in set(_OPERATOR.findall(text)))}


def _path_features(file: FileChange) -> list[str]:
    *folders, name = file.path.split("/")
    return [
        f"p={file.path}",
        f"pn{name}",
        *(f"p/{'/'.join(folders[:depth])}" for depth in range(1, len(folders) + 1)),
        *(f"p~{word}" for word in set(words(file.path))),
    ]


def _shape(change: Change, part: Change) -> set[str]:
    additions, deletions = sum(file.additions for file in change), sum(file.deletions for file in change)
    roles = sorted({file.role for file in change})
    source = [file for file in part if file.role == "source"]
    growth = round(6 * additions / (additions + deletions + 1))
    shape = {
        f"+{additions.bit_length()}",
        f"-{deletions.bit_length()}",
        f"growth {growth}",
        f"files {len(change).bit_length()}",
        f"roles {' '.join(roles)}",
        f"rule {intent_of(part)}",
        *(f"{file.status} {file.role}" for file in change),
        *(f"suffix {PurePosixPath(file.path).suffix}" for file in part),
    }
    if source:
        grown, shrunk = sum(file.additions for file in source), sum(file.deletions for file in source)
        shape.add(f"source {grown.bit_length() // 2} {shrunk.bit_length() // 2}")
    if all(map(only_whitespace, part)):
        shape.add("whitespace")
    if all(map(only_comments, source or part)):
        shape.add("comments")
    return shape
