"""A change as blocks of counted features: its words, its paths, its shape and its author."""

import re
from collections import Counter
from pathlib import PurePosixPath

from commitwright.changes.cosmetic import only_comments, only_whitespace
from commitwright.changes.diff import Change, FileChange, within
from commitwright.changes.intent import intent_of, main_file
from commitwright.changes.words import words
from commitwright.patterns import lazy_regex

Features = dict[str, int]
"""The first character of a name is its block: `w`, `p`, `s` or `a`."""

_MAX_FILES = 30
_MAX_CHARS = 5000
_GROWTH_STEPS = 6
_OPERATOR = lazy_regex(r"&&|\|\||[=!]==?|\?\.|\?\?|=>|//|/\*|https?:|\d+\.\d+\.\d+|[!?;`#]")


def excerpt_of(change: Change) -> Change:
    """The start of a change, source files first. Its limits bound the cost of any commit."""
    by_relevance = sorted(change, key=lambda file: (file.by_tool or file.role == "data", file.role != "source"))
    return within(tuple(by_relevance[:_MAX_FILES]), _MAX_CHARS)


def features(change: Change, author: str = "", excerpt: Change | None = None) -> Features:
    """A caller that already has `excerpt_of(change)` passes it as `excerpt`."""
    excerpt = excerpt or excerpt_of(change)
    found: Counter[str] = Counter()
    # Tests and docs accompany a change to the source, and say less about where it belongs.
    for file in [*([file for file in excerpt if file.role == "source"] or excerpt), main_file(excerpt)]:
        found.update(_path_features(file))
    if author:
        found[f"a{author.partition(' <')[0]}"] = 1
    for file in excerpt:
        if not file.by_tool:
            added, removed = (_terms("\n".join(lines)) for lines in (file.added, file.removed))
            found.update(f"w+{term}" for term in added)
            found.update(f"w-{term}" for term in removed)
            found.update(f"w>{term}" for term in added - removed)
            found.update(f"w<{term}" for term in removed - added)
            found.update(f"w={term}" for term in _terms("\n".join(file.lines(" ") + file.lines("@"))))
    found.update(f"s{name}" for name in _shape(change, excerpt))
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


def _shape(change: Change, excerpt: Change) -> set[str]:
    additions, deletions = sum(file.additions for file in change), sum(file.deletions for file in change)
    roles = sorted({file.role for file in change})
    source = [file for file in excerpt if file.role == "source"]
    growth = round(_GROWTH_STEPS * additions / (additions + deletions + 1))
    shape = {
        f"+{additions.bit_length()}",
        f"-{deletions.bit_length()}",
        f"growth {growth}",
        f"files {len(change).bit_length()}",
        f"roles {' '.join(roles)}",
        f"rule {intent_of(excerpt)}",
        *(f"{file.status} {file.role}" for file in change),
        *(f"suffix {PurePosixPath(file.path).suffix}" for file in excerpt),
    }
    if source:
        grown, shrunk = sum(file.additions for file in source), sum(file.deletions for file in source)
        shape.add(f"source {grown.bit_length() // 2} {shrunk.bit_length() // 2}")
    if all(map(only_whitespace, excerpt)):
        shape.add("whitespace")
    if all(map(only_comments, source or excerpt)):
        shape.add("comments")
    return shape
