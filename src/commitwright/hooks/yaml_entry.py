"""Adds one nested entry to YAML text as whole, marked lines, so that the rest keeps its comments and layout."""

import json
import re
from collections.abc import Sequence
from typing import Any

import yaml

_MARK = "  # added by commitwright"
_INDENT = 2
_BYTE_ORDER_MARK = "\ufeff"
_NOT_BLOCK_STYLE = "write its mappings with one key on each line, without braces or aliases"


def is_in(text: str, keys: Sequence[str]) -> bool:
    return any(_is_ours(line, keys[-1]) for line in _lines(text))


def added(text: str, keys: Sequence[str], value: Any) -> str:
    """Raises ValueError unless the result means what the text meant, plus the entry."""
    if text.startswith(_BYTE_ORDER_MARK):
        return _BYTE_ORDER_MARK + added(text[1:], keys, value)
    text = removed(text, keys)
    try:
        expected = _with_entry(yaml.safe_load(text), keys, value)
        row, column, missing = _place(text, keys)
    except yaml.YAMLError as error:
        raise ValueError(f"it is not valid YAML: {' '.join(str(error).split())}") from None
    entries = [*(f"{key}:" for key in missing[:-1]), f"{keys[-1]}: {json.dumps(value)}"]
    ending = "\r\n" if "\r\n" in text else "\n"
    lines = _lines(text)
    lines[row:row] = [
        f"{' ' * (column + depth * _INDENT)}{entry}{_MARK}{ending}" for depth, entry in enumerate(entries)
    ]
    result = "".join(lines)
    try:
        if yaml.safe_load(result) == expected:
            return result
    except yaml.YAMLError:
        pass
    raise ValueError(_NOT_BLOCK_STYLE)


def removed(text: str, keys: Sequence[str]) -> str:
    """A parent key of ours stays if the user has since put something under it."""
    lines = _lines(text)
    for key in reversed(keys):
        lines = [line for row, line in enumerate(lines) if not _is_ours(line, key) or _has_children(lines, row)]
    return "".join(lines)


def _place(text: str, keys: Sequence[str]) -> tuple[int, int, Sequence[str]]:
    """The row and column for the first key that the text lacks, and the keys from that one on."""
    node, row, column = yaml.compose(text), text.count("\n"), 0
    for depth, key in enumerate(keys):
        if not isinstance(node, yaml.MappingNode) or not node.value:
            return row, column, keys[depth:]
        found = next(((name, child) for name, child in node.value if name.value == key), None)
        if found is None:
            first = node.value[0][0].start_mark
            return first.line, first.column, keys[depth:]
        name, node = found
        row, column = name.start_mark.line + 1, name.start_mark.column + _INDENT
    raise ValueError(f"it already has a different {'.'.join(keys)}")


def _with_entry(data: Any, keys: Sequence[str], value: Any) -> Any:
    if not keys:
        return value
    if not isinstance(data, dict | None):
        raise ValueError(f"it has no mapping to hold {keys[0]}")
    data = data or {}
    return {**data, keys[0]: _with_entry(data.get(keys[0]), keys[1:], value)}


def _lines(text: str) -> list[str]:
    return re.findall(rf"^{_BYTE_ORDER_MARK}|[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def _is_ours(line: str, key: str) -> bool:
    return line.lstrip().startswith(f"{key}:") and line.rstrip().endswith(_MARK)


def _has_children(lines: Sequence[str], row: int) -> bool:
    following = next((line for line in lines[row + 1 :] if line.strip() and not line.lstrip().startswith("#")), "")
    return _depth(following) > _depth(lines[row])


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" "))
