"""Puts the author's own words into a message: those of the hint, and those of the message that is being amended.

Code does this, whoever wrote the subject, because a model cannot be relied on to copy them.
"""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import replace

from commitwright.conventions import angular, gitmoji
from commitwright.conventions.compose import compose
from commitwright.conventions.header import Header
from commitwright.conventions.hints import Hint, first_sentence, read_hint, sentences
from commitwright.conventions.mood import is_imperative, is_statement
from commitwright.conventions.previous import has_breaking_mark, read_previous, split_tags
from commitwright.conventions.style import Style
from commitwright.conventions.tickets import take_ticket
from commitwright.conventions.trailers import BREAKING, announces_breaking, contains, extend_body, references
from commitwright.conventions.verbs import verb_of
from commitwright.systems.case import Case

_WIDTH = 72
_INTENTS = {"fix": "fix", "correct": "fix", "refactor": "refactor", "document": "docs", "revert": "revert"}
_SHORTCODES = {"fix": ":bug:", "refactor": ":recycle:", "docs": ":memo:"}
_BREAKING_EMOJI, _BREAKING_SHORTCODE = "💥", ":boom:"


def hinted_header(case: Case) -> Header | None:
    """The first line that the hint dictates, if it says what the change does rather than why."""
    style = case.context.style
    if not (line := _hinted_line(case)):
        return None
    if typed := _typed_header(line, style):
        return typed
    subject = style.subject_of(line)
    conventional = angular.parse(line[0].lower() + line[1:])
    if conventional and conventional.type in angular.TYPES:
        return Header(_type_for(conventional.type, case) or case.type, case.scope, subject, conventional.breaking)
    return Header(hinted_type(case) or case.type, case.scope, subject) if is_imperative(subject) else None


def hinted_type(case: Case) -> str | None:
    """The type that the hint names, as a prefix or as its verb."""
    if not (line := _hinted_line(case)):
        return None
    if typed := _typed_header(line, case.context.style):
        return typed.type
    verb = verb_of(line.partition(" ")[0].removesuffix(":"))
    if not (verb and verb[0] in _INTENTS and is_imperative(line.replace(":", "", 1))):
        return None
    # To fix a typo in the manual is no reason for a release.
    if verb[0] != "revert" and all(file.role in ("docs", "test", "ci") for file in case.change):
        return None
    return _type_for(_INTENTS[verb[0]], case)


def hint_as_body(case: Case) -> str:
    """As much of the hint's text as the first line that it dictates does not hold."""
    text = read_hint(case.wishes.hint).text
    if (header := hinted_header(case)) and not read_previous(case.wishes.previous).worded_by_git:
        first, rest = first_sentence(text)
        line, typed = _first_line(header, case), split_tags(first)[1]
        prefix = typed.partition(header.subject)[0]
        prefix_kept = bool(angular.parse(typed.lower())) or all(
            contains(line, word) for word in re.findall(r"\w+", prefix)
        )
        # Composing may put the verb into another tense.
        if prefix_kept and contains(line, header.subject.partition(" ")[2]):
            text = rest
    return wrap(text)


def assemble(header: Header, paragraphs: Sequence[str], case: Case) -> str:
    """A whole message from a generated first line and body."""
    if not (case.wishes.hint or case.wishes.previous):
        return _message(compose(header, case.context.style, case.wishes.branch), "\n\n".join(filter(None, paragraphs)))
    hint, previous = read_hint(case.wishes.hint), read_previous(case.wishes.previous)
    line = previous.subject if previous.worded_by_git else _first_line(header, case)
    trailers = [*hint.trailers, *(() if previous.worded_by_git else read_hint(previous.subject).trailers)]
    trailers = [trailer for trailer in trailers if trailer in hint.trailers or not contains(line, trailer)]
    breaking = previous.breaking or _hint_is_breaking(hint)
    if breaking and not has_breaking_mark(line) and not announces_breaking("\n".join([previous.body, *trailers])):
        trailers.append(f"{BREAKING}: {header.subject}")
    so_far = "\n".join([line, previous.body, *paragraphs, *trailers])
    citing = [sentence for sentence in sentences(hint.text) if _missing_references(sentence, so_far)]
    if dropped := _missing_references(previous.subject, "\n".join([so_far, *citing])):
        trailers.append(f"Refs: {', '.join(dropped)}")
    return _message(line, extend_body(previous.body, [*paragraphs, wrap(" ".join(citing))], map(_wrapped, trailers)))


def with_own_words(message: str, case: Case) -> str:
    """For the first line of a system that reads neither the hint nor the previous message."""
    if not (case.wishes.hint or case.wishes.previous):
        return message
    style = case.context.style
    header = _typed_header(message, style) or Header(case.type, case.scope, style.subject_of(message))
    return assemble(header, [wrap(read_hint(case.wishes.hint).text)], case)


def with_hint(message: str, hint: Hint, style: Style) -> str:
    """A message that is kept whole, with the hint added to it."""
    if not (hint.text or hint.trailers):
        return message
    line, _, body = message.strip("\n").partition("\n")
    if hint.breaking and style.convention == "angular" and style.parse(line) and not has_breaking_mark(line):
        line = re.sub(r"(\b[a-z]+(?:\([^()]*\))?): ", r"\1!: ", line, count=1)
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


def _hinted_line(case: Case) -> str:
    """The hint's first sentence without its tags."""
    text = read_hint(case.wishes.hint).text
    return text and split_tags(first_sentence(text)[0])[1]


def _hint_is_breaking(hint: Hint) -> bool:
    typed = angular.parse(split_tags(first_sentence(hint.text)[0])[1])
    return hint.breaking or bool(typed and typed.breaking)


def _first_line(header: Header, case: Case) -> str:
    """With the breaking mark, tags and ticket that the author gave. Their ticket goes before the branch's."""
    style, branch = case.context.style, case.wishes.branch
    hint, previous = read_hint(case.wishes.hint), read_previous(case.wishes.previous)
    if previous.breaking or _hint_is_breaking(hint):
        header = replace(header, breaking=True)
        emoji = _BREAKING_SHORTCODE if header.type.startswith(":") else _BREAKING_EMOJI
        if style.convention == "gitmoji" and (not style.types or emoji in style.types):
            header = replace(header, type=emoji)
    before = after = ""
    for source in (previous.subject, first_sentence(hint.text)[0] if hinted_header(case) else ""):
        leading, line, trailing = split_tags(source)
        if leading and not _may_lead(line, style):
            leading, trailing = "", f" {leading.strip(' :-|')}{trailing}"
        before += leading if leading not in before else ""
        after += trailing if trailing not in after and not contains(header.subject, trailing) else ""
        if placement := take_ticket(line)[1]:
            style, branch = replace(style, ticket=placement), line
        elif take_ticket(source)[1]:
            style = replace(style, ticket=None)
    style = replace(style, max_length=style.max_length - len(before + after))
    return before + compose(header, style, branch) + after


def _may_lead(line: str, style: Style) -> bool:
    """A tag goes before the prefix only if the author or the project puts it there, since linters object."""
    has_prefix = style.convention not in ("free", "verb-object")
    return not has_prefix or style.follows(line) or bool(style.ticket and style.ticket.position == "start")


def _typed_header(line: str, style: Style) -> Header | None:
    """A first line with the project's own prefix. "Note: builds were failing" only looks like a component's."""
    header = style.parse(line) if style.convention not in ("free", "verb-object") else None
    if header is None or (style.types and header.type not in style.types):
        return None
    if style.convention == "component":
        gives_reason = is_statement(header.subject) and not is_imperative(header.subject)
        return None if gives_reason or not style.follows(line) else header
    return header


def _type_for(intent: str, case: Case) -> str | None:
    """The project's name for an Angular type, if it has one."""
    style = case.context.style
    if style.types:
        return next((kind for kind in style.types if intent in re.findall(r"\w+", kind.lower())), None)
    if style.convention == "gitmoji":
        return _SHORTCODES.get(intent) if case.type.startswith(":") else gitmoji.default_type(intent, "")
    return intent if style.convention == "angular" else None
