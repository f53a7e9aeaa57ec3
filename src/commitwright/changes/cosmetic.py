"""Whether an edit changes nothing but whitespace, or nothing but comments. When that is uncertain, the answer is no."""

from collections.abc import Sequence

from commitwright.changes.diff import FileChange
from commitwright.changes.secrets import MASK
from commitwright.patterns import lazy_regex

COMMENT_LINE = lazy_regex(r"\s*(?://|/\*|\*(?: |/|$)|#(?: |$)|<!--|-- |$)")
"""A line that is blank, or looks like a comment in some language."""

_MAX_CHARS = 300_000  # reading more would hold up a suggestion


def all_whitespace(files: Sequence[FileChange]) -> bool:
    return _readable(files) and all(map(only_whitespace, files))


def all_comments(files: Sequence[FileChange]) -> bool:
    return _readable(files) and all(map(only_comments, files))


def only_whitespace(file: FileChange) -> bool:
    if file.status != "modified" or not _fully_known(file):
        return False
    before, after = (sorted("".join("".join(lines).split())) for lines in (file.removed, file.added))
    return before == after and _same_meaning(file, comments=True)


def only_comments(file: FileChange) -> bool:
    if file.status == "renamed" or not _fully_known(file):
        return False
    edited = file.added + file.removed
    return all(map(COMMENT_LINE.match, edited)) and any(map(str.strip, edited)) and _same_meaning(file, comments=False)


def _readable(files: Sequence[FileChange]) -> bool:
    return sum(len(file.raw) for file in files) <= _MAX_CHARS


def _fully_known(file: FileChange) -> bool:
    """A masked secret, or a byte that is not UTF-8, may stand for different things on the two sides."""
    if file.kind != "text" or file.new_mode or file.by_tool or file.omission:
        return False
    edited = "\n".join(file.added + file.removed)
    return bool(file.added or file.removed) and MASK not in edited and "\ufffd" not in edited


def _same_meaning(file: FileChange, *, comments: bool) -> bool:
    from commitwright.changes.equivalence import same_meaning  # imported late, as few changes need it

    return same_meaning(file, comments=comments)
