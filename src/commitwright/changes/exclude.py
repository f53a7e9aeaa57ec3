"""Leaves out the paths that a project does not want described."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from commitwright.changes.diff import Change


def without(change: Change, patterns: Sequence[str]) -> Change:
    return tuple(
        file
        for file in change
        if not any(_matches(path, pattern) for path in {file.path, file.old_path} for pattern in patterns)
    )


def _matches(path: str, pattern: str) -> bool:
    """A pattern names a file or a folder at any depth, or from the top if it starts with a slash."""
    pattern = pattern.replace("\\", "/").removeprefix("./").replace("**/", "*").rstrip("/")
    pattern = pattern if pattern.startswith("/") else f"*/{pattern}"
    return fnmatchcase(f"/{path}", pattern) or fnmatchcase(f"/{path}", f"{pattern}/*")
