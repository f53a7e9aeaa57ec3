"""Finds the names in a message that its change does not show."""

import re

from commitwright.changes.diff import Change
from commitwright.patterns import lazy_regex

_NAME = lazy_regex(r"(?:#|\bgh-)\d+|[\w$@][\w$@./-]*")
_CODE = lazy_regex(r"[a-z][A-Z]|[A-Za-z0-9]_\w|\w[./]\w|^[$@#]\w|^gh-\d|^[A-Z][A-Z0-9]+-\d+$|^v\d+$")
_MIN_PART_CHARS = 4
_SPAN = lazy_regex(r"`([^`\n]+)`")
# These look like identifiers or paths and are ordinary words.
_PROSE = lazy_regex(
    r"e\.g|i\.e|and/or|i/o|ci/cd|n/a|git(hub|lab)|(java|type)script|(mac|i)os|node\.js|pypi|utf-\d+", re.I
)


def evidence(change: Change, *extra: str) -> str:
    """The lower-cased text that names are looked up in: the change, and such things as the branch and a hint."""
    return "\n".join([*(f"{file.old_path}\n{file.path}\n{file.full or file.hunks}" for file in change), *extra]).lower()


def names(text: str) -> list[str]:
    """The identifiers, paths, versions and tickets in a text."""
    quoted = [name for span in _SPAN.findall(text) for name in _NAME.findall(span)]
    coded = [name for name in (name.rstrip("./-") for name in _NAME.findall(text)) if _CODE.search(name)]
    return [name for name in dict.fromkeys(name.rstrip("./-") for name in quoted + coded) if not _PROSE.fullmatch(name)]


def ungrounded(text: str, evidence: str) -> list[str]:
    return [name for name in names(text) if not _occurs(name.lower(), evidence)]


def _occurs(name: str, evidence: str) -> bool:
    if number := re.fullmatch(r"v?(\d+(?:\.\d+)*)|(#\d+|[a-z][a-z0-9]*-\d+)", name):
        return re.search(rf"(?<!\d){re.escape(number[1] or number[2])}(?!\d)", evidence) is not None
    if name in evidence:
        return True
    # `Parser.read` and `reader/writer` join names that the code shows apart.
    parts = re.split(r"[./]", name)
    return len(parts) > 1 and all(len(part) >= _MIN_PART_CHARS and part in evidence for part in parts)
