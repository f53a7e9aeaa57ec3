"""The Angular type that a change's paths and shape suggest, for when history has too few labels."""

from commitwright.changes.cosmetic import COMMENT_LINE, all_comments, all_whitespace
from commitwright.changes.diff import Change, FileChange
from commitwright.changes.facts import definitions

_BY_ROLE = {"docs": "docs", "changelog": "docs", "test": "test", "ci": "ci", "build": "build", "lock": "build"}


def intent_of(change: Change) -> str:
    source = [file for file in change if file.role == "source"]
    if not source:
        intents = {_BY_ROLE.get(file.role, "chore") for file in change}
        return next((intent for intent in ("test", "ci", "build", "docs") if intent in intents), "chore")
    if all(file.kind != "text" or (file.new_mode and not file.has_edits) for file in source):
        return "chore"
    if cosmetic := "style" if all_whitespace(source) else "docs" if all_comments(source) else "":
        # With the source's behaviour unchanged, any other real edit is what the change is about.
        rest = tuple(file for file in change if file.role not in ("source", "changelog"))
        return cosmetic if all_whitespace(rest) or all_comments(rest) else intent_of(rest)
    additions, deletions = sum(file.additions for file in source), sum(file.deletions for file in source)
    if any(file.status == "added" for file in source) or additions >= max(2, 4 * deletions):
        return "feat"
    moved = any(file.status in ("renamed", "deleted") for file in source)
    return "refactor" if moved or deletions > 2 * additions or deletions > 20 else "fix"


def only_new_code(change: Change) -> bool:
    """Source that gains a definition, with no comment edited and no other file. No history makes that `docs`."""
    edited = [line for file in change for line in file.added + file.removed if line.strip()]
    if any(file.role != "source" for file in change) or any(map(COMMENT_LINE.match, edited)):
        return False
    return any(set(definitions(file.added)) - set(definitions(file.removed)) for file in change)


def main_file(change: Change) -> FileChange:
    """The most edited file, preferring source, and anything else to what a tool wrote."""
    return max(change, key=lambda file: (file.role == "source", not file.by_tool, file.additions + file.deletions))
