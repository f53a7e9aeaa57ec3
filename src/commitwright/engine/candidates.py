"""Finds the messages in a chat model's reply, among whatever it wrote around them."""

import re

from commitwright.conventions import CONVENTIONS, angular
from commitwright.conventions.emoji import take_emoji
from commitwright.conventions.style import Style
from commitwright.engine.prompt import SEPARATOR
from commitwright.models.replies import clean, unquote
from commitwright.patterns import lazy_regex

_BULLET = lazy_regex(r"^(?:\d{1,2}[.)]|[-*]) +")
_ANNOUNCEMENT = lazy_regex(
    r"(?i)^.*\b(?:commit message|(?:suggested|proposed) (?:message|commit))\b[^\n:]*:\** *$|^```[\w-]*$", re.M
)
_ABOUT_THE_CHANGE = lazy_regex(
    r"(?i)(?:the|this|these) (?:diff|changes?|commit|patch)\b|looking at |i |let me |to summari[sz]e"
)
_CLOSING_REMARK = lazy_regex(
    r"(?i)\n\n(?:this (?:commit )?message |let me know|i hope |feel free |would you like |\**explanation:)(?s:.*)"
)


def candidates(reply: str, style: Style, count: int) -> list[str]:
    """At most `count` of them. Each has its first line on top."""
    parts = re.split(rf"^{SEPARATOR}+ *$", reply, flags=re.M) if count > 1 else [reply]
    lines = [line for line in reply.split("\n") if line.strip()]
    if count > 1 and len(parts) == 1 and _is_list(lines, reply, style):
        parts = lines
    messages = (_CLOSING_REMARK.sub("", _from_first_line(clean(part), style)) for part in parts)
    return [message for message in messages if re.search(r"\w", message)][:count]


def tidy_line(line: str) -> str:
    """Without a list's mark, and with the plain colon and brackets that a prefix needs."""
    line = unquote(_BULLET.sub("", line.strip()))
    line = re.sub(r"^([^\s:\uff1a\uff08]+)\uff08([^\uff09]*)\uff09", r"\1(\2)", line)
    return re.sub(r"^((?:\W+ )?[!-9;-~]+) ?\uff1a *", r"\1: ", line)


def _is_list(lines: list[str], reply: str, style: Style) -> bool:
    """Several first lines, as opposed to one with a body."""
    return "\n\n" not in reply or bool(_BULLET.match(lines[0])) or all(_has_prefix(line, style) for line in lines)


def _has_prefix(line: str, style: Style) -> bool:
    line = tidy_line(line)
    typed = angular.parse(take_emoji(line)[0])
    follows = CONVENTIONS[style.convention].HAS_PREFIX and style.follows(line)
    return follows or bool(typed and typed.type in angular.TYPES)


def _from_first_line(text: str, style: Style) -> str:
    """Skips what a model says before the message, such as a sentence and a list of the edits."""
    first = text.partition("\n")[0]
    if _has_prefix(first, style):
        return text
    is_preamble = first.rstrip("*").endswith(":") or _ABOUT_THE_CHANGE.match(first)
    announced = _ANNOUNCEMENT.search(text)
    if announced and (is_preamble or not announced[0].startswith("```")):
        return clean(text[announced.start() if announced[0].startswith("```") else announced.end() :])
    paragraphs = text.split("\n\n")
    for place, paragraph in enumerate(paragraphs[1:], 1):
        line = paragraph.partition("\n")[0]
        is_message = _has_prefix(line, style) if CONVENTIONS[style.convention].HAS_PREFIX else is_preamble
        if is_message and not _BULLET.match(line) and (is_preamble or first.endswith(".")):
            return clean("\n\n".join(paragraphs[place:]))
    return text
