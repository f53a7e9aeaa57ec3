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
from commitwright.conventions.previous import split_subject
from commitwright.conventions.style import Style
from commitwright.conventions.tickets import take_ticket
from commitwright.conventions.trailers import split_trailers
from commitwright.conventions.verbs import verb_of
from commitwright.engine.asked_for import asked_for, with_asked_for
from commitwright.engine.author_words import assemble, hinted_type
from commitwright.engine.body_habit import allows_body
from commitwright.engine.candidates import tidy_line
from commitwright.engine.inputs import Inputs
from commitwright.patterns import lazy_regex

_BREAKING_NOTE = lazy_regex(r"^BREAKING[ -]CHANGE:.*(?:\n.+)*", re.M)
_MASKED = lazy_regex(rf"""(?: (?:to|from|with|as|for|of))? ?["'`]?\[{MASK}[:\d]*\]["'`]?""")
_COLOUR = lazy_regex(r"(?i)colou?r\b.*#\d{3}(?:\d{3})?$")
_LEADS_TO_TICKET = lazy_regex(r" (?:for|in|of|per|from)$")
_OPENING_PHRASE = lazy_regex(r"\w+(?: \w+)+: ")
"""Several words before a colon are a part of the sentence, and no prefix."""
_ABOUT_CASE = lazy_regex(r"(?i)capital|(?:upper|lower|sentence)[ -]?case")
_CITED = lazy_regex(r" ?\((?:\w+:? )?((?:#|gh-)\d+)\)")


def repair(message: str, inputs: Inputs, shown: str) -> str | None:
    """None if it has no subject. `shown` is the lower-cased text of all that the model was given about the change."""
    line, _, body = message.partition("\n")
    header, options = header_of(line, inputs), inputs.options
    if not re.search(r"\w", header.subject):
        return None
    if not options.feedback:  # which may well ask for another type
        header = replace(header, type=hinted_type(inputs) or header.type)
    style = _style_for(header.subject, inputs)
    if not allows_body(inputs):
        body = "\n".join(_BREAKING_NOTE.findall(body) if not options.previous else ())
        if body and options.body is False:
            header, body = CONVENTIONS[style.convention].mark_breaking(header, style.types), ""
    elif options.body and re.search(r"\w", body):
        options = replace(options, previous=_without_text(options.previous))
    inputs = replace(inputs, context=replace(inputs.context, style=style), options=options)
    return with_asked_for(assemble(header, [_body(body, inputs, shown)], inputs), message, options)


def header_of(line: str, inputs: Inputs) -> Header:
    """The model's prefix if the project allows it, and the predicted one in place of any part that it does not."""
    style, convention = inputs.context.style, CONVENTIONS[inputs.convention]
    line = _without_tickets(_MASKED.sub("", tidy_line(line)))
    if not convention.HAS_PREFIX:
        is_kept = style.some_prefixed or style.follows(line) or _OPENING_PHRASE.match(line)
        return Header(inputs.type, "", line if is_kept else _bare_subject(line, style))
    line = convention.normalise(line)
    header = style.parse(line)
    if header is None or not style.allows_type(header.type):
        header = style.parse(convention.normalise(take_emoji(line)[0]))
    if header is None or convention.is_foreign(header):
        return Header(inputs.type, inputs.scope, "" if line.endswith(":") else _bare_subject(line, style))
    if header.type != "revert":  # whose subject is the whole line of the reverted commit
        header = replace(header, subject=_without_type(header.subject))
    if not style.allows_type(header.type):
        header = replace(header, type=inputs.type)
    return header if allows_scope(style, header.scope) else replace(header, scope=inputs.scope)


def _without_tickets(line: str) -> str:
    """A colour such as #333 stays, and a word that only led to the ticket goes with it."""
    if _COLOUR.search(line):
        return take_ticket(redact(line))[0]
    bare = take_ticket(subject_line(line))[0]
    return bare if line.rstrip(".").endswith(bare.rstrip(".")) else _LEADS_TO_TICKET.sub("", bare)


def _style_for(subject: str, inputs: Inputs) -> Style:
    """The project's style, less those habits of it that would spoil this subject. A linter's rules always hold."""
    style, options, first = inputs.context.style, inputs.options, re.split(r"\W", subject)[0]
    if not (style.prescribed or CONVENTIONS[style.convention].HAS_PREFIX):
        style = replace(style, convention="free")
    named = re.compile(rf"(?:\w |[<`'\"]){re.escape(first)}\b")
    is_name = not verb_of(first) and first.istitle() and any(named.search(file.raw) for file in inputs.change)
    is_meant = _ABOUT_CASE.search(asked_for(options)) or not options.in_english or is_name
    if style.mixed_case or (style.some_prefixed and angular.parse(subject)) or (is_meant and not style.strict_case):
        style = replace(style, capitalised=subject[0].isupper())
    return style


def _without_text(message: str) -> str:
    """An amended message whose body the model has revised on request. Its trailers stay."""
    line, body = split_subject(message)
    return "\n\n".join([line, *split_trailers(body)[1]])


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
