"""Recognises the lines that define a function, a type or a constant, and those that head a section of a document."""

import re
from collections.abc import Sequence
from typing import Literal, NamedTuple

from commitwright.changes import facts
from commitwright.patterns import lazy_regex

NAME = r"[A-Za-z_$][\w$]*"

_MAX_LINE = 300
_MODIFIERS = (
    r"(?:(?:export|default|declare|abstract|async|static|public|private|protected|internal|override|final|const|unsafe"
    r"|pub(?:\(\w+\))?) +)*"
)
_DEFINITION = lazy_regex(
    rf"\s*{_MODIFIERS}(?:function\*? *|(?:def|fn|fun) +|func +(?:\([^)]*\) *)?)(?P<function>{NAME}) *(?:[(<\[]|$)"
    rf"|\s*{_MODIFIERS}(?:class|interface|enum|struct|trait) +(?P<type>{NAME}) *(?:[(<{{:]|extends|implements|$)"
    rf"|(?:(?:export|pub) +)?type +(?P<type_alias>{NAME})(?: *[=<\[]| struct| interface)"
    rf"|impl(?:<[^>]*>)? +(?:.* for )?(?P<impl>\w+)"
    rf"|(?:export +)?(?:const|let|var) +(?P<function_value>{NAME}) *= *(?:async *)?(?:function\b|(?:\(.*\).*|\w+ )=>)"
    rf"|(?:(?:export|pub) +)?(?:const|let|var) +(?P<constant>{NAME}) *[=:]"
    rf"|(?P<constant_name>[A-Z][A-Z_0-9]{{2,}}) *[=:]"
    rf"|(?!return|else|typedef|export|await|new )(?:\w+[ *]+)+(?P<function_in_c>\w+)\((?![^;]*;)"
    rf"|[ \t]+{_MODIFIERS}(?:(?!new |return |await |else |go |defer |match |if |for |switch |while )[\w<>\[\]]+ )?"
    rf"(?!(?:if|for|while|switch|catch|function|func|return)\b)"
    rf"(?P<function_member>{NAME}) ?\([^()'\"]*\)(?:: [^;{{]+)? \{{$"
)
_HEADING = r"(#{1,6}) +(.+)"
_HEADING_EXTRAS = r" +\{ ?#.*| +<.*| +#+$|\*|:$| \(\[?#\d.*"
_UNDERLINES = "=-~^"

Kind = Literal["function", "type", "constant", "impl"]
_KINDS: tuple[Kind, ...] = ("function", "type", "constant", "impl")


class Definition(NamedTuple):
    name: str
    kind: Kind
    indent: int


class Heading(NamedTuple):
    title: str
    level: int


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def definition(line: str) -> Definition | None:
    if not (found := _DEFINITION.match(line[:_MAX_LINE])):
        return None
    group = found.lastgroup or ""
    return Definition(found[group], next(filter(group.startswith, _KINDS)), indent_of(line))


def headings(lines: Sequence[str], at_top: bool) -> dict[int, Heading]:
    """By line number. The lines may begin inside a block of code, so `# text` counts only at the top of a file."""
    found: dict[int, Heading] = {}
    fenced, known = False, at_top
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False)):
        if line.lstrip().startswith("```"):
            closes = fenced if known else not line.strip("` ") and not below.strip()
            if closes and not known:
                found.clear()
            fenced, known = not closes, True
        elif fenced:
            continue
        elif (marked := re.match(_HEADING, line[:_MAX_LINE])) and (at_top or marked[1] != "#"):
            found[number] = Heading(re.sub(_HEADING_EXTRAS, "", facts.plain(marked[2])), len(marked[1]))
        elif line[:1].strip() and len(below) == len(line) and len(set(below)) == 1 and below[0] in _UNDERLINES:
            found[number] = Heading(facts.plain(line), _UNDERLINES.index(below[0]) + 1)
    return found
