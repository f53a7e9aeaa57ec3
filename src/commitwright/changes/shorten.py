"""Fits a patch into a number of characters."""

import re

_HUNK_NUMBERS = re.compile(r"^@@ [-+0-9, ]+ @@", re.M)
_FILE_HEADING = re.compile(r"^diff --git a/.* b/(.*)$", re.M)
_LINE_CHARS = 200


def shorten(patch: str, limit: int) -> str:
    """Line numbers and indentation go first, then unchanged lines, then the end."""
    patch = _HUNK_NUMBERS.sub("@@", _FILE_HEADING.sub(r"file \1", patch))
    lines = [line[:1] + line[1:].strip() if line[:1] in "+- " else line for line in patch.split("\n")]
    lines = [line[:_LINE_CHARS] for line in lines if line.strip("+- @") and not line.startswith("\\")]
    if sum(len(line) + 1 for line in lines) > limit:
        lines = [line for line in lines if not line.startswith(" ")]
    text = "\n".join(lines)
    if len(text) <= limit:
        return text
    end = text.rfind("\n", 0, limit + 1)
    return text[: end if end > limit // 2 else limit]
