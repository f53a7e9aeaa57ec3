"""The Angular type that a change's paths and shape suggest, for when history has too few labels."""

from commitwright.changes.cosmetic import COMMENT_LINE, all_comments, all_whitespace
from commitwright.changes.diff import Change, FileChange
from commitwright.changes.facts import definitions

_BY_ROLE = {"docs": "docs", "changelog": "docs", "test": "test", "ci": "ci", "build": "build", "lock": "build"}
# A feature adds at least two lines, and four times as many as it deletes.
_FEATURE_LINES, _FEATURE_RATIO = 2, 4
# A refactoring deletes over twenty lines, or over twice as many as it adds.
_REFACTOR_LINES, _REFACTOR_RATIO = 20, 2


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
    if any(file.status == "added" for file in source) or additions >= max(_FEATURE_LINES, _FEATURE_RATIO * deletions):
        return "feat"
    moved = any(file.status in ("renamed", "deleted") for file in source)
    return "refactor" if moved or deletions > _REFACTOR_RATIO * additions or deletions > _REFACTOR_LINES else "fix"


def only_new_code(change: Change) -> bool:
    """Whether only source changed, with a new definition and no edited comment. Such a change is never `docs`."""
    edited = [line for file in change for line in file.added + file.removed if line.strip()]
    if any(file.role != "source" for file in change) or any(map(COMMENT_LINE.match, edited)):
        return False
    return any(set(definitions(file.added)) - set(definitions(file.removed)) for file in change)


def main_file(change: Change) -> FileChange:
    """The most edited file, with source files first, and lockfiles and generated files last."""
    return max(change, key=lambda file: (file.role == "source", not file.by_tool, file.additions + file.deletions))
