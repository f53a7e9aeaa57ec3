"""Lays a chat model's reply out as it was asked for: a subject line on top, and a separator between messages."""

import re

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.style import Style
from commitwright.conventions.verbs import verb_of
from commitwright.engine.candidates import tidy_line
from commitwright.engine.prompt import SEPARATOR
from commitwright.models.replies import clean, first_line
from commitwright.patterns import lazy_regex

_NUMBER = lazy_regex(
    r"^[#*]{0,6} ?(?:(?:option|alternative|suggestion|message) (\d)\**(?:[:.)]|$)|(\d)[.)] )\**\s*", re.I | re.M
)
_PARAGRAPH = lazy_regex(r"(?<=\n\n)\S.*")
_SEPARATOR_LINE = lazy_regex(rf"^{SEPARATOR}+ *$", re.M)
_OPENING = lazy_regex(r"^(?:```+[\w-]*|<[\w-]+>)\n\Z", re.M)
_ANY_PREFIX = lazy_regex(r"\S+(?: \S+)?: \S")


def laid_out(reply: str, style: Style, count: int) -> str:
    text = _without_preamble(clean(reply), style)
    if count > 1 and _SEPARATOR_LINE.search(text):
        messages = [_numbered(part.strip(), style)[0] for part in _SEPARATOR_LINE.split(text)]
    elif len(messages := _numbered(text, style)) == 1 and count > 1:
        messages = _split_at_subjects(messages[0], style)
    return f"\n{SEPARATOR}\n".join(messages) if count > 1 else messages[0]


def _is_subject(line: str, style: Style) -> bool:
    """Stricter than the convention, since a line of a body such as `Note: ...` has a subject's form too."""
    convention = CONVENTIONS[style.convention]
    if not convention.HAS_PREFIX or not (header := style.parse(tidy_line(line))):
        return False
    return header.type in style.types or (convention.TYPE_IS_AREA and header.type[:1].islower())


def _without_preamble(text: str, style: Style) -> str:
    first, _, rest = text.partition("\n")
    if _is_subject(first, style) or _NUMBER.match(first) or _ANY_PREFIX.match(tidy_line(first)):
        return text
    if verb_of(first.partition(" ")[0]):
        return text
    for line in re.finditer(r"^\S.*", rest, re.M):
        is_option = (number := _NUMBER.match(line[0])) and number[1]
        if is_option or _starts_message(line[0], style):
            opening = _OPENING.search(rest, 0, line.start())
            return clean(rest[(opening or line).start() :])
    return clean(rest) if first.endswith("\uff1a") and rest.startswith("\n") else text


def _numbered(text: str, style: Style) -> list[str]:
    """The messages of a reply that starts with a number. A numbered list in a body does not divide it."""
    if not (first := _NUMBER.match(text)):
        return [text]
    has_prefix = _is_subject(first_line(text[first.end() :]), style)
    messages, last = [], first
    for number in _NUMBER.finditer(text, first.end()):
        is_next = number.lastindex == first.lastindex and int(number[1] or number[2]) > int(last[1] or last[2])
        if is_next and (number[1] or not has_prefix or _is_subject(first_line(text[number.end() :]), style)):
            messages.append(text[last.end() : number.start()].strip())
            last = number
    return [*messages, text[last.end() :]]


def _split_at_subjects(text: str, style: Style) -> list[str]:
    starts = [0, *(line.start() for line in _PARAGRAPH.finditer(text) if _starts_message(line[0], style))]
    return [text[start:end].strip() for start, end in zip(starts, [*starts[1:], None], strict=True)]


def _starts_message(line: str, style: Style) -> bool:
    """A list of subjects is the body of a squashed commit."""
    return not line.startswith(("- ", "* ")) and _is_subject(line, style)
