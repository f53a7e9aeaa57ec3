"""Takes out of a file's patch what no author would describe: line endings, a notebook's outputs, a licence banner."""

import json
import re
from contextlib import suppress
from difflib import unified_diff

from commitwright.patterns import lazy_regex

_MAX_ALIGNED_LINES = 20_000
_CELL_SOURCE_DEPTH = 4
_BANNER_CHARS = 500
_ONE_LINE_NOTEBOOK = lazy_regex(r'^[-+]\{ ?"', re.M)
_GENERATED = lazy_regex(
    r"^[+ ]\W{1,6}(?:Code generated .* DO NOT EDIT|@generated\b|(?i:auto-?generated\b.*\bdo not (?:edit|modify)))", re.M
)
_OPENING_COMMENT = lazy_regex(
    r"\A(@@.*\n(?:\+#!.*\n)?)(\+\s*(?:/\*(?s:.*?)\*/|<!--(?s:.*?)-->).*\n|(?:\+\s*(?://|#(?![a-z!\[])|--|;).*\n)+)(?:\+\n)*"
)


def is_generated(hunks: str) -> bool:
    """By the banner that tools put at the top."""
    return _GENERATED.search(hunks, 0, _BANNER_CHARS) is not None


def without_licence(hunks: str) -> str:
    """For a new file."""
    found = _OPENING_COMMENT.match(hunks)
    return found[1] + hunks[found.end() :] if found and re.search(r"(?i)copyright|licen[sc]e", found[2]) else hunks


def ignoring_line_endings(patch: str) -> str:
    """Compares the two sides of each hunk again."""
    lines: list[str] = []
    for hunk in f"\n{patch}".split("\n@@")[1:]:
        edited = hunk.split("\n")[1:]
        old, new = ([line[1:].removesuffix("\r") for line in edited if line[:1] in (" ", sign)] for sign in "-+")
        if len(old) > _MAX_ALIGNED_LINES:
            return patch
        lines += list(unified_diff(old, new, lineterm=""))[2:]
    return "\n".join(lines)


def notebook_sources(patch: str) -> str:
    """The edits to a notebook's cells, as plain code. A cell's lines are the strings four levels deep in its JSON."""
    if _ONE_LINE_NOTEBOOK.search(patch):
        return _compared_cells(patch)
    level = 1 if re.search(r'^[-+ ](?:  )* ["{}\]]', patch, re.M) else 2
    source = re.compile(rf'^([-+ ]) {{{level * _CELL_SOURCE_DEPTH}}}("(?:[^"\\\n]|\\.)*+"),?\r?$', re.M)
    kept = []
    for hunk in patch.split("\n@@"):
        lines = [sign + _decoded(literal) for sign, literal in source.findall(hunk)]
        if any(line[0] != " " for line in lines):
            kept += ["@@", *lines]
    return "\n".join(kept)


def _compared_cells(patch: str) -> str:
    """If either side is saved on one line, the patch holds all of both."""
    lines = patch.split("\n")
    try:
        old, new = (_cell_lines("".join(line[1:] for line in lines if line[:1] in (" ", sign))) for sign in "-+")
    except (ValueError, LookupError, TypeError, RecursionError):
        return ""
    if len(old) > _MAX_ALIGNED_LINES:
        return ""
    edits = list(unified_diff(old, new, lineterm=""))[2:]
    return "\n".join("@@" if line.startswith("@@") else line for line in edits)


def _cell_lines(notebook: str) -> list[str]:
    sources = ("".join(cell["source"]) for cell in json.loads(notebook)["cells"]) if notebook else ()
    return [line for source in sources for line in source.encode(errors="replace").decode().splitlines()]


def _decoded(literal: str) -> str:
    with suppress(ValueError):
        return str(json.loads(literal)).encode(errors="replace").decode().rstrip("\n").replace("\n", " ")
    return literal
