"""Finds the literals that are given to a name that means a secret, in any language or file format.

This module finds the names, and `rules` finds their values.
"""

import re
from collections.abc import Iterator

from commitwright.changes.secrets.expressions import HEREDOC, STRING, content
from commitwright.changes.secrets.files import Syntax
from commitwright.changes.secrets.mentions import LOOK_AROUND, Mention
from commitwright.changes.secrets.names import HINTS, Secrecy, has_hint, secrecy_of
from commitwright.changes.secrets.values import Span
from commitwright.patterns import lazy_regex

_MAX_NESTING = 2
_MAX_NAMES_A_LINE = 100
"""Each name may read its whole line. Past this many, the rest of the line is hidden unread."""

_HINT = lazy_regex("|".join(HINTS), re.I)
_NAME = r"(?P<name>(?<![\w.-])\.?[\w-]+(?:\.[\w-]+)*)"
_COMMENT = r"(?P<comment>(?://|/\*|(?<!\S)# |^[ \t]*\* ).*)"
_PIECE_OF_CODE = lazy_regex(rf"(?P<string>{STRING})|{_COMMENT}|{_NAME}", re.M)
_PIECE = lazy_regex(rf"(?P<string>{STRING})|{_NAME}")
_WHOLE_NAME = lazy_regex(
    r"--[\w-]+ <\w+>|[\w .:/#$@\[\]-]{1,80}|[\w .#-]{0,40}\[[\w-]+=[\"']?[\w-]{1,40}[\"']?\]"
)  # or a selector
_PARENT = lazy_regex(
    r"""(?P<indent>[ \t]*)(?:["']?(?P<key>[\w-]+)["']?[ ]?[:=]?[ ]?\{?|\[(?P<section>[\w.]+)\])[ \t]*"""
)
_INLINE_PARENT = lazy_regex(r"""(\w+)["']? ?[:=] ?\{[^{}]*$""")
_LONG_STRING = lazy_regex(rf"""[=(] ?[a-z]?(?P<quote>\"\"\"|'''|`)(?=\n)(?P<inside>[^\0]*?)(?P=quote)|{HEREDOC}""")


def named_values(text: str, syntax: Syntax, depth: int = 0) -> Iterator[Span]:
    for line in _lines_with_hint(text):
        yield from _in_line(text, line, syntax, depth)
    for block in _LONG_STRING.finditer(text) if syntax == "code" else ():
        yield from _embedded(text, block.span("inside" if block["quote"] else "body"), depth)


def _lines_with_hint(text: str) -> Iterator[Span]:
    end = 0
    while hint := _HINT.search(text, end):
        end = text.find("\n", hint.end()) % (len(text) + 1)
        yield text.rfind("\n", 0, hint.start()) + 1, end


def _in_line(text: str, line: Span, syntax: Syntax, depth: int) -> Iterator[Span]:
    pieces = (_PIECE_OF_CODE if syntax == "code" else _PIECE).finditer(text, *line)
    for count, piece in enumerate(piece for piece in pieces if has_hint(piece[0])):
        if count == _MAX_NAMES_A_LINE:
            yield piece.start(), line[1]
            return
        if piece.lastgroup != "comment" and (mention := _mention(piece, line[0], syntax)):
            from commitwright.changes.secrets import rules  # most changes have no such name, and need not compile them

            yield from rules.values_of(mention)
        if piece.lastgroup != "name" and depth < _MAX_NESTING:
            yield from _embedded(text, content(text, piece.span()) if piece["string"] else piece.span(), depth)


def _mention(piece: re.Match[str], line_start: int, syntax: Syntax) -> Mention | None:
    text, (start, end), quoted = piece.string, piece.span(), piece.lastgroup == "string"
    name = piece[0][1:-1] if quoted else piece[0]
    before = text[max(line_start, start - LOOK_AROUND) : start]
    if name.lower() == "key":
        name = _qualified_key(text, start, before)
    if _WHOLE_NAME.fullmatch(name) and (level := secrecy_of(name)):
        return Mention(text, syntax, name, level, start, end, before, quoted)
    return None


def _qualified_key(text: str, start: int, before: str) -> str:
    """A bare `key` takes its meaning from what it is nested in, such as `jwt`."""
    parent = found[1] if (found := _INLINE_PARENT.search(before)) else ""
    for line in reversed(text[max(0, start - LOOK_AROUND) : start].split("\n")[:-1]) if not parent else ():
        if (found := _PARENT.fullmatch(line)) and (found["section"] or len(found["indent"]) < len(before)):
            parent = found["section"] or found["key"]
            break
    # Under `secretKeyRef` and its like, the key says where a secret is kept.
    return f"{parent}.key" if secrecy_of(parent) <= Secrecy.GENERATED and "secret" not in parent.lower() else "key"


def _embedded(text: str, span: Span, depth: int) -> Iterator[Span]:
    """A string or a comment may hold a connection string, a command or JSON. Undoing escapes keeps the offsets."""
    inner = text[span[0] : span[1]].replace('\\"', ' "').replace("\\n", " \n")
    return ((span[0] + start, span[0] + end) for start, end in named_values(inner, "prose", depth + 1))
