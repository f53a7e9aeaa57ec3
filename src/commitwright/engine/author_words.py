"""Puts the author's own words into a message: those of the hint, and those of the message that is being amended.

Code does this, whoever wrote the subject, because a model cannot be relied on to copy them.
"""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from commitwright.conventions import CONVENTIONS, angular
from commitwright.conventions.compose import compose
from commitwright.conventions.emoji import take_closing_emoji
from commitwright.conventions.header import Header
from commitwright.conventions.hedges import doubts, postpones
from commitwright.conventions.hints import Hint, first_sentence, mentions_closing, read_hint, sentences
from commitwright.conventions.mood import is_imperative
from commitwright.conventions.previous import has_breaking_mark, read_previous, split_subject, split_tags, tags_in
from commitwright.conventions.style import Style
from commitwright.conventions.tickets import take_ticket, ticket_in_hint, without_tag
from commitwright.conventions.trailers import BREAKING, announces_breaking, contains, extend_body, references
from commitwright.conventions.verbs import verb_of
from commitwright.engine.chosen_prefix import apply_chosen_prefix
from commitwright.engine.inputs import Inputs

_WIDTH = 72
_INTENTS = {"fix": "fix", "correct": "fix", "refactor": "refactor", "document": "docs", "revert": "revert"}


def hinted_header(inputs: Inputs) -> Header | None:
    """The first line that the hint dictates, if it says what the change does rather than why."""
    style = inputs.context.style
    if not (line := _hinted_line(inputs)):
        return None
    if typed := _typed_header(line, style):
        return typed
    subject = style.subject_of(line)
    if style.emoji_position == "end" and (emoji := take_closing_emoji(line)[1]):
        subject += f" {emoji.symbol}"
    conventional = angular.parse(line[0].lower() + line[1:])
    if conventional and conventional.type in angular.TYPES:
        return Header(_type_for(conventional.type, inputs) or inputs.type, inputs.scope, subject, conventional.breaking)
    return Header(hinted_type(inputs) or inputs.type, inputs.scope, subject) if is_imperative(subject) else None


def hinted_type(inputs: Inputs) -> str | None:
    """The type that the hint names, as a prefix or as its verb."""
    if not (line := _hinted_line(inputs)):
        return None
    if typed := _typed_header(line, inputs.context.style):
        return typed.type
    verb = verb_of(line.partition(" ")[0].removesuffix(":"))
    if not (verb and verb[0] in _INTENTS and is_imperative(line.replace(":", "", 1))):
        return None
    # To fix a typo in the manual is no reason for a release.
    if verb[0] != "revert" and all(file.role in ("docs", "test", "ci") for file in inputs.change):
        return None
    return _type_for(_INTENTS[verb[0]], inputs)


def hint_as_body(inputs: Inputs) -> str:
    """The hint's text, without its first sentence if that became the first line."""
    text = _hint_text(inputs)
    if (header := hinted_header(inputs)) and not read_previous(inputs.options.previous).worded_by_git:
        first, rest = first_sentence(text)
        line, typed = _first_line(header, inputs), split_tags(first, inputs.convention)[1]
        prefix = typed.partition(header.subject)[0]
        prefix_kept = bool(angular.parse(typed.lower())) or all(
            contains(line, word) for word in re.findall(r"\w+", prefix)
        )
        # Composing may put the verb into another tense.
        if prefix_kept and contains(line, take_closing_emoji(header.subject)[0].partition(" ")[2]):
            text = rest
    return wrap(text)


def assemble(header: Header, paragraphs: Sequence[str], inputs: Inputs, fixed_line: str = "") -> str:
    """A whole message from a generated first line and body. A `fixed_line`, such as a revert's, is not restyled."""
    header = apply_chosen_prefix(header, inputs.options)
    if not (inputs.options.hint or inputs.options.previous):
        return _message(
            fixed_line or compose(header, inputs.context.style, inputs.options.branch),
            "\n\n".join(filter(None, paragraphs)),
        )
    hint, previous = read_hint(inputs.options.hint), read_previous(inputs.options.previous)
    line = previous.subject if previous.worded_by_git else fixed_line or _first_line(header, inputs)
    trailers = [*hint.trailers, *(() if previous.worded_by_git else read_hint(previous.subject).trailers)]
    trailers = [trailer for trailer in trailers if trailer in hint.trailers or not contains(line, trailer)]
    breaking = previous.breaking or _hint_is_breaking(hint)
    if breaking and not has_breaking_mark(line) and not announces_breaking("\n".join([previous.body, *trailers])):
        trailers.append(f"{BREAKING}: {header.subject}")
    so_far = "\n".join([line, previous.body, *paragraphs, *trailers])
    citing = [sentence for sentence in sentences(hint.text) if _missing_references(sentence, so_far)]
    if dropped := _missing_references(previous.subject, "\n".join([so_far, *citing])):
        if mentions_closing(read_hint(previous.subject).text):  # only its own words say whether it closes the issue
            paragraphs = [*paragraphs, wrap(previous.subject)]
        else:
            trailers.append(f"Refs: {', '.join(dropped)}")
    return _message(line, extend_body(previous.body, [*paragraphs, wrap(" ".join(citing))], map(_wrapped, trailers)))


def with_own_words(message: str, inputs: Inputs) -> str:
    """Adds the hint and the previous message to the first line of a system that reads neither."""
    if not (inputs.options.hint or inputs.options.previous):
        return message
    style = inputs.context.style
    header = _typed_header(message, style) or Header(inputs.type, inputs.scope, style.subject_of(message))
    return assemble(header, [wrap(read_hint(inputs.options.hint).text)], inputs)


def with_hint(message: str, hint: Hint, style: Style) -> str:
    """A message that is kept whole, with the hint added to it."""
    if not (hint.text or hint.trailers):
        return message
    line, body = split_subject(message)
    if hint.breaking and style.parse(line) and not has_breaking_mark(line):
        line = CONVENTIONS[style.convention].mark_line_breaking(line)
    paragraphs = [] if contains(line, hint.text) else [wrap(hint.text)]
    return _message(line, extend_body(body, paragraphs, map(_wrapped, hint.trailers)))


def wrap(text: str) -> str:
    """Keeps lines apart and links whole, and starts no line with `#22`, which an editor would make a comment."""
    lines = (
        textwrap.fill(line.replace(" #", "\0#"), _WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in text.split("\n")
    )
    return "\n".join(lines).replace("\0", " ")


def _wrapped(trailer: str) -> str:
    return wrap(trailer) if trailer.startswith(BREAKING) else trailer


def _message(line: str, body: str) -> str:
    return f"{line}\n\n{body}" if body else line


def _missing_references(source: str, text: str) -> list[str]:
    return [reference for reference in references(source) if reference not in references(text)]


def _hinted_ticket(inputs: Inputs) -> str:
    """The hint's ticket, if history has a place for one and the amended message has not filled it."""
    place, options = inputs.context.style.ticket, inputs.options
    if not (place and options.hint) or take_ticket(read_previous(options.previous).subject)[1]:
        return ""
    return ticket_in_hint(options.hint, place.project)


def _hint_text(inputs: Inputs) -> str:
    """Without its trailers, and without the ticket that goes into the first line."""
    text = read_hint(inputs.options.hint).text
    if not (ticket := _hinted_ticket(inputs)):
        return text
    first = first_sentence(text)[0]
    return text.replace(first, without_tag(first, ticket), 1).strip()


def _hinted_line(inputs: Inputs) -> str:
    """The hint's first sentence without its tags. Empty after a label such as "TODO:", which is no prefix to drop."""
    text = _hint_text(inputs)
    line = text and split_tags(first_sentence(text)[0], inputs.convention)[1]
    label = re.match(r"[\w -]+(?=: )", line)
    return "" if label and (doubts(label[0]) or postpones(label[0])) else line


def _hint_is_breaking(hint: Hint) -> bool:
    typed = angular.parse(split_tags(first_sentence(hint.text)[0], "angular")[1])
    return hint.breaking or bool(typed and typed.breaking)


def _first_line(header: Header, inputs: Inputs) -> str:
    """With the breaking mark, tags and ticket that the author gave. Their ticket goes before the branch's."""
    style, branch = inputs.context.style, _hinted_ticket(inputs) or inputs.options.branch
    hint, previous = read_hint(inputs.options.hint), read_previous(inputs.options.previous)
    if previous.breaking or _hint_is_breaking(hint):
        header = CONVENTIONS[style.convention].mark_breaking(header, style.types)
    before = after = ""
    for source in (previous.subject, first_sentence(_hint_text(inputs))[0] if hinted_header(inputs) else ""):
        leading, line, trailing = split_tags(source, inputs.convention)
        if leading and not _may_lead(line, style):
            leading, trailing = "", f" {leading.strip(' :-|')}{trailing}"
        before += leading if leading not in before else ""
        after += trailing if trailing not in after and not contains(header.subject, trailing) else ""
        if _hinted_ticket(inputs):
            continue
        if placement := take_ticket(line)[1]:
            style, branch = replace(style, ticket=placement), line
        elif take_ticket(source)[1]:
            style = replace(style, ticket=None)

    def composed() -> str:
        return (
            before + compose(header, replace(style, max_length=style.max_length - len(before + after)), branch) + after
        )

    old = _typed_header(split_tags(previous.subject, inputs.convention)[1], style)
    tags = [tag for tag in tags_in(previous.subject) if not (old and tag in f"[{old.type}]")]
    # Each tag leaves less room, which may cut another out of the subject.
    while missing := [tag for tag in tags if tag not in composed()]:
        after = f" {missing[0]}{after}"
    return composed()


def _may_lead(line: str, style: Style) -> bool:
    """A tag goes before the prefix only if the author or the project puts it there, since linters object."""
    has_prefix = CONVENTIONS[style.convention].HAS_PREFIX
    return not has_prefix or style.follows(line) or bool(style.ticket and style.ticket.position == "start")


def _typed_header(line: str, style: Style) -> Header | None:
    """The line's parts, if the author typed the project's own prefix."""
    convention = CONVENTIONS[style.convention]
    header = style.parse(line) if convention.HAS_PREFIX else None
    if header is None or (style.types and header.type not in style.types):
        return None
    return None if convention.is_prose(header) or convention.is_foreign(header) else header


def _type_for(intent: str, inputs: Inputs) -> str | None:
    """The project's name for an Angular type, if it has one."""
    style = inputs.context.style
    if style.types:
        return next((kind for kind in style.types if intent in re.findall(r"\w+", kind.lower())), None)
    return CONVENTIONS[style.convention].type_for(intent, inputs.type)
