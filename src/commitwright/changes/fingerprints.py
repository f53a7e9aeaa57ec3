"""Numbers that identify a change, by which one that undoes it is recognised."""

import re
import zlib
from collections.abc import Callable

from commitwright.changes.diff import Change, FileChange

_BLOB_CHARS = 7  # git abbreviates an id further in a small repository than in a large one
_OLD, _NEW = 0, 1
_NOT_ON_SIDE = (r"(?m)^[+\\].*\n|^@@.*|^[- ]", r"(?m)^[-\\].*\n|^@@.*|^[+ ]")


def fingerprints(change: Change, *, undone: bool = False) -> list[int]:
    """One is of the files' whole contents. The other is of the hunks, and outlasts edits elsewhere in the files.

    With `undone`, they are those of the opposite change.
    """
    sides = (_NEW, _OLD) if undone else (_OLD, _NEW)

    def fingerprint(content: Callable[[FileChange, int], str]) -> int:
        files = sorted([(*_entry(file, side), content(file, side)) for side in sides] for file in change)
        return zlib.crc32(ascii(files).encode())

    found = []
    if all(file.blobs or not (file.has_edits or file.kind == "binary") for file in change):
        found.append(fingerprint(_blob))
    if not any(file.missing or file.kind == "binary" for file in change):
        found.append(fingerprint(_text))
    return found


def _entry(file: FileChange, side: int) -> tuple[str, bool]:
    """The path on that side, if the file is there, and whether only that side is executable."""
    path = "" if file.status == ("added", "deleted")[side] else (file.old_path, file.path)[side]
    return path, bool(file.new_mode) and file.new_mode.endswith("755") == (side == _NEW)


def _blob(file: FileChange, side: int) -> str:
    return file.blobs[side][:_BLOB_CHARS] if file.blobs else ""


def _text(file: FileChange, side: int) -> str:
    return re.sub(_NOT_ON_SIDE[side], "", f"{file.raw}\n")
