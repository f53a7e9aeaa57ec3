"""Reads the change that a message is wanted for, and refuses one that is too large."""

from commitwright.changes.diff import Change, parse
from commitwright.errors import CommitwrightError

MAX_FILES = 100_000
MAX_PLAIN_LINES = 1_000_000


def parse_pending(patch: str) -> Change:
    files = f"\n{patch}".count("\ndiff --git ")
    if not files and patch.count("\n") > MAX_PLAIN_LINES:
        raise CommitwrightError(f"a diff that is not from git may have {MAX_PLAIN_LINES:,} lines at most")
    if (files or patch.count("\n+++ ")) > MAX_FILES:
        raise CommitwrightError(f"the diff is over the limit of {MAX_FILES:,} files: commit it in parts")
    if not (change := parse(patch)):
        raise CommitwrightError("found no diff: it should be UTF-8 text from `git diff` or `diff -u`")
    return change
