"""The Angular type that a change's paths and shape suggest, for when history has too few labels."""

import re

from commitwright.changes.diff import Change, FileChange
from commitwright.changes.facts import definitions

_BY_ROLE = {"docs": "docs", "changelog": "docs", "test": "test", "ci": "ci", "build": "build", "lock": "build"}
_COMMENT = re.compile(r"\s*(?://|/\*|\*(?: |/|$)|#(?: |$)|<!--|-- |$)")


def intent_of(change: Change) -> str:
    source = [file for file in change if file.role == "source"]
    if not source:
        intents = {_BY_ROLE.get(file.role, "chore") for file in change}
        return next((intent for intent in ("test", "ci", "build", "docs") if intent in intents), "chore")
    if all(file.kind != "text" or (file.new_mode and not file.raw) for file in source):
        return "chore"
    if all(map(only_whitespace, source)):
        return "style"
    if all(map(only_comments, source)):
        return "docs"
    additions, deletions = sum(file.additions for file in source), sum(file.deletions for file in source)
    if any(file.status == "added" for file in source) or additions >= max(2, 4 * deletions):
        return "feat"
    moved = any(file.status in ("renamed", "deleted") for file in source)
    return "refactor" if moved or deletions > 2 * additions or deletions > 20 else "fix"


def only_new_code(change: Change) -> bool:
    """Source that gains a definition, with no comment edited and no other file. No history makes that `docs`."""
    edited = [line for file in change for line in file.added + file.removed if line.strip()]
    if any(file.role != "source" for file in change) or any(map(_COMMENT.match, edited)):
        return False
    return any(set(definitions(file.added)) - set(definitions(file.removed)) for file in change)


def main_file(change: Change) -> FileChange:
    """The most edited file, preferring source, and anything else to what a tool wrote."""
    return max(change, key=lambda file: (file.role == "source", not file.by_tool, file.additions + file.deletions))


def only_whitespace(file: FileChange) -> bool:
    return bool(file.added or file.removed) and "".join("".join(file.added).split()) == "".join(
        "".join(file.removed).split()
    )


def only_comments(file: FileChange) -> bool:
    return bool(file.added or file.removed) and all(map(_COMMENT.match, file.added + file.removed))
