"""How a project wraps the body of a message."""

import re
import textwrap
from collections.abc import Sequence

USUAL_WIDTH = 72
UNWRAPPED = 10_000

_WIDTHS = (USUAL_WIDTH, 76, 80, 100)
_SHARE_THAT_FITS = 0.6
_ITEM = re.compile(r" {0,3}(?:[-*+]|\d{1,2}[.)]) +")


def usual_width(bodies: Sequence[str]) -> int:
    """The narrowest of the customary widths that most bodies keep to. Short bodies and links show nothing."""
    prose = [[len(line) for line in body.split("\n") if " " in line and "://" not in line] for body in bodies]
    longest = [max(lengths) for lengths in prose if sum(lengths) > _WIDTHS[-1]]
    fitting = (width for width in _WIDTHS if sum(size <= width for size in longest) >= _SHARE_THAT_FITS * len(longest))
    return next(fitting, UNWRAPPED)


def wrap_body(text: str, width: int) -> str:
    """Refills each paragraph or list item that has too long a line. Code, indented or fenced, stays as it is."""
    blocks: list[list[str]] = []
    fenced = is_open = False
    for line in text.split("\n"):
        in_item = is_open and _ITEM.match(blocks[-1][0])
        literal = (
            fenced or not line.strip() or line.startswith("```") or (line.startswith(("    ", "\t")) and not in_item)
        )
        fenced ^= line.startswith("```")
        if literal:
            blocks.append([line, ""])  # the empty string marks a block that is never refilled
        elif is_open and not _ITEM.match(line):
            blocks[-1].append(line)
        else:
            blocks.append([line])
        is_open = not literal
    return "\n".join(block[0] if block[-1] == "" else _filled(block, width) for block in blocks)


def _filled(lines: list[str], width: int) -> str:
    if max(map(len, lines)) <= width:
        return "\n".join(lines)
    indent = " " * item.end() if (item := _ITEM.match(lines[0])) else ""
    # A line that starts with `#12` would be a comment to git.
    text = " ".join([lines[0], *map(str.strip, lines[1:])]).replace(" #", "\0#")
    return textwrap.fill(text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False).replace(
        "\0", " "
    )
