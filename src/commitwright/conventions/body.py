"""How a project wraps the body of a message."""

import textwrap
from collections.abc import Sequence

from commitwright.patterns import lazy_regex

USUAL_WIDTH = 72
UNWRAPPED = 10_000

_WIDTHS = (USUAL_WIDTH, 76, 80, 100)
_SHARE_THAT_FITS = 0.6
_FULL_LINE_SHARE = 0.6
_CODE_INDENT = 4
_ITEM = lazy_regex(r"\s*(?:[-*+\u2013\u2022\u2023\u25aa\u25e6]|\d{1,2}[.)]|[a-z]\)) +")
_FENCE = lazy_regex(r"\s*(?:```|~~~)[^`]*$|\s*`{4,}")
_LAID_OUT = lazy_regex(r"\s*(?:$|[|>]|\$ |#+ |[-=:| ]{3,}$)|[^`]* \| ")
"""A blank line, a table's row, a quotation, a command, a heading or a rule."""
_LABEL = lazy_regex(r"[A-Z][\w-]*(?: CHANGE)?: ")


def usual_width(bodies: Sequence[str]) -> int:
    """The narrowest of the customary widths that most bodies keep to. Short bodies and links show nothing."""
    prose = [[len(line) for line in body.split("\n") if " " in line and "://" not in line] for body in bodies]
    longest = [max(lengths) for lengths in prose if sum(lengths) > _WIDTHS[-1]]
    fitting = (width for width in _WIDTHS if sum(size <= width for size in longest) >= _SHARE_THAT_FITS * len(longest))
    return next(fitting, UNWRAPPED)


def wrap_body(text: str, width: int) -> str:
    """Refills each paragraph or list item that has too long a line. Code, tables and the nesting of lists stay."""
    blocks: list[list[str]] = []
    fenced = is_open = in_list = False
    for line in text.split("\n"):
        is_fence = bool(_FENCE.match(line))
        is_item = bool(_ITEM.match(line)) and (in_list or _indent(line) < _CODE_INDENT)
        literal = fenced or is_fence or (not is_item and bool(_LAID_OUT.match(line)))
        fenced ^= is_fence
        if is_open and not literal and not is_item and _continues(blocks[-1], line, width):
            blocks[-1].append(line)
            continue
        is_open = not literal and (is_item or not _indent(line))
        in_list = is_item or (in_list and not line[:1].strip())
        blocks.append([line] if is_open else [line, ""])  # the empty string marks a block that is never refilled
    return "\n".join(block[0] if block[-1] == "" else _filled(block, width) for block in blocks)


def _indent(line: str) -> int:
    line = line.expandtabs(_CODE_INDENT)
    return len(line) - len(line.lstrip())


def _continues(block: list[str], line: str, width: int) -> bool:
    """Whether the break before the line is there only because the line above was full."""
    hanging = item.end() if (item := _ITEM.match(block[0])) else 0
    is_full = len(f"{block[-1]} {line.split()[0]}") > _FULL_LINE_SHARE * min(width, _WIDTHS[-1])
    return is_full and _indent(line) <= hanging and not block[-1].endswith(":") and not _LABEL.match(line)


def _filled(lines: list[str], width: int) -> str:
    if max(map(len, lines)) <= width:
        return "\n".join(lines)
    indent = " " * item.end() if (item := _ITEM.match(lines[0])) else ""
    # A line that starts with `#12` would be a comment to git.
    text = " ".join([lines[0], *map(str.strip, lines[1:])]).replace(" #", "\0#")
    return textwrap.fill(text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False).replace(
        "\0", " "
    )
