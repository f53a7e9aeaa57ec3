"""A name and a value in different parts of one structure: an element, a record or a section."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from commitwright.changes.secrets.assignments import assigned
from commitwright.changes.secrets.mentions import LOOK_AROUND, Mention
from commitwright.changes.secrets.names import has_secret
from commitwright.changes.secrets.tables import value_at
from commitwright.changes.secrets.values import Span
from commitwright.patterns import lazy_regex

_ELEMENT_TEXT = r"""
    (?:\s[^<>]{0,200})?(?<!/)>\s*+  # the rest of the tag
    (?:<(?i:value|string)>\s*+)?
    (?: <!\[CDATA\[(?P<data>.{0,2000}?)\]\]>\s* | (?P<text>[^<>\0]{1,2000}+) )</"""
_OWN_TEXT = lazy_regex(_ELEMENT_TEXT, re.X)
_OTHER_ELEMENTS = r"(?:<(?!(?i:name|key)>)\w+>[^<>]{0,200}</\w+>\s*){0,4}?"
_NEXT_ELEMENT_TEXT = lazy_regex(rf"</[\w:-]+>\s*{_OTHER_ELEMENTS}<(?i:[\w:-]*value|string){_ELEMENT_TEXT}", re.X)
_NAMES_AN_ENTRY = lazy_regex(r"(?:name|key|variable|id|option|argument|env|header|path|type)\W{1,6}$", re.I)
_IS_CAPTION = lazy_regex(r"<(?:label|button|a|div|span|p|h\d|t[dh]|li|option)\b[^<>]*$")
_ENTRY_EDGE = lazy_regex(r"[{}\0]|/?>\s*<|\n[ \t]*- |\)[ \t]*\n")
_VALUE_FIELD = lazy_regex(r"""(?<![\w-])(?:\w*value|\w*default|content)["']?[ \t]*[:=](?!=)""", re.I)
_DEFAULT_ON_LINE = lazy_regex(
    r"""(?:\(\d+\)|[^\n(){};,]){1,120}?  # a type and its options
    (?:\b|env)default(?:_?value)?[ ]?[:=(]?[ ]?(?=["'])""",
    re.I | re.X,
)
_DEFAULT_ABOVE = lazy_regex(
    r"""^[ \t]*(?:\#?\[|@)[^\n]*?\bdefault(?:_?value)?[ ]?[=(][ ]?"(?P<value>[^"\n]+)"[^\n]*\n+\Z""", re.I | re.M
)
_SECTION_END = lazy_regex(r"\][ \t]*(?=\n)")
_SECTION_LINE = lazy_regex(r"\s*(?:[#;].*|(?P<key>[^\s\[\0=:][^\n\0=:]*)[=:][ \t]*(?P<value>.*))")


def element(mention: Mention) -> Iterable[Span] | None:
    """`<password>x</password>`"""
    found = mention.before.endswith(("<", ":")) and mention.match(_OWN_TEXT)
    return _text_of(mention, found) if found else None


def sibling_field(mention: Mention) -> Iterator[Span]:
    """The name is in one field and the value in another, as in Kubernetes, XML and Terraform."""
    if not _NAMES_AN_ENTRY.search(mention.before) or _IS_CAPTION.search(mention.before):
        return
    if found := mention.match(_NEXT_ELEMENT_TEXT) or ("<" in mention.before and mention.match(_OWN_TEXT)):
        yield from _text_of(mention, found)
    elif field := _value_field(mention.text, mention.start, mention.end):
        before = mention.text[max(0, field.start() - LOOK_AROUND) : field.start()].rpartition("\n")[2]
        moved = replace(mention, start=field.start(), end=field.end() - 1, before=before)
        yield from assigned(moved, field.end(), colon=field[0].endswith(":"))


def declared_default(mention: Mention) -> Iterator[Span]:
    """`password VARCHAR(40) DEFAULT 'x'`, or a default in an annotation on the line above."""
    if found := mention.match(_DEFAULT_ON_LINE):
        yield from mention.in_expression(found.end())
    elif above := _DEFAULT_ABOVE.search(mention.text, max(0, mention.line_start - LOOK_AROUND), mention.line_start):
        yield from mention.in_literal(above.span("value"))


def section(mention: Mention) -> Iterator[Span]:
    """The lines under a heading such as `[passwords]`."""
    line = mention.match(_SECTION_END) if mention.before.strip() == "[" else None
    while line and (line := _SECTION_LINE.match(mention.text, line.end())):
        if (
            line["key"]
            and has_secret(mention.name, line["key"].strip())
            and (value := value_at(mention.text, *line.span("value")))
        ):
            yield from mention.in_literal(value)


def _text_of(mention: Mention, found: re.Match[str]) -> Iterator[Span]:
    return mention.in_lines(found.span("text" if found["text"] else "data"))


def _value_field(text: str, start: int, end: int) -> re.Match[str] | None:
    """Looks after the name, then before it, as far as the entry reaches."""
    if text.startswith(" {", end):
        end += len(" {")
    earliest, latest = max(0, start - LOOK_AROUND), end + 2 * LOOK_AROUND
    first = max((edge.end() for edge in _ENTRY_EDGE.finditer(text, earliest, start)), default=earliest)
    last = edge.start() if (edge := _ENTRY_EDGE.search(text, end, latest)) else latest
    return _VALUE_FIELD.search(text, end, last) or _VALUE_FIELD.search(text, first, start)
