"""Puts a chat model's message into the project's form. What it says is left as the model wrote it."""

import re
from dataclasses import replace

from commitwright.changes.secrets import MASK, redact
from commitwright.conventions import CONVENTIONS, angular
from commitwright.conventions.body import USUAL_WIDTH, wrap_body
from commitwright.conventions.check import allows_scope
from commitwright.conventions.emoji import take_emoji
from commitwright.conventions.header import Header
from commitwright.conventions.hints import read_hint
from commitwright.conventions.message import is_trailer, subject_line
from commitwright.conventions.style import Style
from commitwright.conventions.tickets import take_ticket
from commitwright.engine.author_words import assemble, hinted_type
from commitwright.engine.body_habit import allows_body
from commitwright.engine.candidates import tidy_line
from commitwright.engine.inputs import Inputs

_BREAKING_NOTE = re.compile(r"^BREAKING[ -]CHANGE:.*(?:\n.+)*", re.M)
_MASKED = re.compile(rf"""(?: (?:to|from|with|as|for|of))? ?["'`]?\[{MASK}[:\d]*\]["'`]?""")
_CITED = re.compile(r" ?\((?:\w+:? )?((?:#|gh-)\d+)\)")


def repair(message: str, inputs: Inputs, shown: str) -> str | None:
    """None if it has no subject. `shown` is the lower-cased text of all that the model was given about the change."""
    line, _, body = message.partition("\n")
    header = header_of(line, inputs)
    if not re.search(r"\w", header.subject):
        return None
    if not inputs.options.feedback:  # which may well ask for another type
        header = replace(header, type=hinted_type(inputs) or header.type)
    if (style := inputs.context.style).mixed_case:
        style = replace(style, capitalised=header.subject[0].isupper())
        inputs = replace(inputs, context=replace(inputs.context, style=style))
    return assemble(header, [_body(body, inputs, shown)] if allows_body(inputs) else [], inputs)


def header_of(line: str, inputs: Inputs) -> Header:
    """The model's prefix if the project allows it, and the predicted one in place of any part that it does not."""
    style, convention = inputs.context.style, CONVENTIONS[inputs.convention]
    line = take_ticket(_MASKED.sub("", subject_line(tidy_line(line))))[0]
    if not convention.HAS_PREFIX:
        return Header(inputs.type, "", line if style.follows(line) else _bare_subject(line, style))
    line = convention.normalise(line)
    header = style.parse(line)
    if header is None or not _is_allowed(header.type, style):
        header = style.parse(convention.normalise(take_emoji(line)[0]))
    if header is None or convention.is_foreign(header):
        return Header(inputs.type, inputs.scope, "" if line.endswith(":") else _bare_subject(line, style))
    if header.type != "revert":  # whose subject is the whole line of the reverted commit
        header = replace(header, subject=_without_type(header.subject))
    if not _is_allowed(header.type, style):
        header = replace(header, type=inputs.type)
    return header if allows_scope(style, header.scope) else replace(header, scope=inputs.scope)


def _is_allowed(kind: str, style: Style) -> bool:
    """A history that happens to have no revert does not forbid one."""
    is_unrestricted = set(style.types) >= set(CONVENTIONS[style.convention].TYPES) and not style.type_synonyms
    return not style.types or kind in style.types or (kind == "revert" and is_unrestricted)


def _bare_subject(line: str, style: Style) -> str:
    return style.subject_of(take_emoji(line)[0])


def _without_type(subject: str) -> str:
    """In `🐛 fix(calc): round up`, a project that uses the emoji alone has no place for a second prefix."""
    second = angular.parse(subject)
    return second.subject if second and second.type in angular.TYPES else subject


def _body(text: str, inputs: Inputs, shown: str) -> str:
    """Trailers and ticket numbers are the author's to give, so the model's own are dropped. No sentence is."""
    if read_hint(inputs.options.hint).breaking:
        text = _BREAKING_NOTE.sub("", text)
    text = _CITED.sub(lambda cited: cited[0] if cited[1] in shown else "", _MASKED.sub("", redact(text)))
    lines = [line.rstrip() for line in text.split("\n") if not is_trailer(line)]
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n")
    return wrap_body(text, inputs.context.style.body_width or USUAL_WIDTH)
