"""Checks a model's messages against the change and the convention. Form is repaired; untruth is rejected."""

import re
import textwrap
from dataclasses import replace

from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.secrets import MASK, redact
from commitwright.changes.words import words
from commitwright.conventions import angular
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.hints import read_hint
from commitwright.conventions.message import subject_line
from commitwright.conventions.tickets import take_ticket
from commitwright.systems import draft
from commitwright.systems.case import Case
from commitwright.systems.commitwright.prompt import SEPARATOR
from commitwright.systems.draft.author import assemble, hinted_type
from commitwright.systems.draft.precedents import holds
from commitwright.systems.draft.view import View
from commitwright.writers.cleaning import clean, unquote

_BULLET = re.compile(r"^(?:\d{1,2}[.)]|[-*]) +")
_BREAKING_NOTE = re.compile(r"^BREAKING[ -]CHANGE:.*(?:\n.+)*", re.M)
_TRAILER = re.compile(r"[\w-]+-(?:by|id|on|to): |(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|pr-url):? +\S*\d", re.I)


def review(reply: str, case: Case, rejections: list[str]) -> list[str]:
    """The messages that pass. Why each of the others failed is added to `rejections`."""
    wishes, shown = case.wishes, shown_by(case)
    parts = re.split(rf"^{SEPARATOR}+ *$" if wishes.body else r"\n", reply, flags=re.M) if wishes.count > 1 else [reply]
    messages = []
    for part in [part for part in map(clean, parts) if part.strip("-")][: wishes.count]:
        line, _, body = part.partition("\n")
        header = _header(take_ticket(subject_line(unquote(_BULLET.sub("", line))))[0], case, shown)
        if reason := fault(header.subject, case, shown):
            rejections.append(reason)
        else:
            if not wishes.feedback:  # which may well ask for another type
                header = replace(header, type=hinted_type(case) or header.type)
            messages.append(
                assemble(header, [_body(_without_breaking_note(body, case), shown)] if wishes.body else [], case)
            )
    return messages


def shown_by(case: Case) -> str:
    wishes = case.wishes
    return evidence(case.change, wishes.branch, wishes.hint, wishes.feedback, wishes.last_message)


def _header(line: str, case: Case, shown: str) -> Header:
    style = case.context.style
    if style.convention in ("free", "verb-object"):
        return Header(case.type, "", style.subject_of(line) if not style.follows(line) else line)
    if style.convention == "angular":
        line = re.sub(r"^\w+(?=[(:!])", lambda kind: kind[0].lower(), line)
    header = style.parse(line)
    foreign = style.convention == "component" and angular.parse(line) and not style.follows(line)
    if header is None or foreign:
        return Header(case.type, case.scope, "" if line.endswith(":") else style.subject_of(line))
    if (style.types and header.type not in style.types) or ungrounded(header.type.strip(":"), shown):
        header = replace(header, type=case.type)
    if not allows_scope(style, header.scope) or ungrounded(header.scope, shown):
        header = replace(header, scope=case.scope)
    return header


def fault(subject: str, case: Case, shown: str) -> str | None:
    context = case.context
    if not re.search(r"\w", subject) or MASK in subject:
        return "it has no usable subject"
    if case.wishes.feedback and subject.lower().rstrip(".") == case.wishes.feedback.lower().rstrip("."):
        return "it only repeats the feedback"
    if unknown := ungrounded(subject, shown):
        return f"it names {unknown[0]}, which the change does not show"
    past = [*(item.message for item in (*context.similar, *context.same_files)), *context.recent]
    said = words(subject)
    if said and any(words(context.style.subject_of(line)) == said for line in past):
        view = View(case.change, context)
        if not holds(subject, view) and said not in map(
            words, [*draft.subjects(view), read_hint(case.wishes.hint).text]
        ):
            return "it repeats an earlier message that the change does not bear out"
    return None


def _without_breaking_note(body: str, case: Case) -> str:
    """The author's own note takes the place of the model's."""
    return _BREAKING_NOTE.sub("", body) if read_hint(case.wishes.hint).breaking else body


def _body(text: str, shown: str) -> str:
    lines = [
        line.rstrip() for line in redact(text).split("\n") if not _TRAILER.match(line) and not ungrounded(line, shown)
    ]
    wrapped = (
        textwrap.fill(
            line, 72, subsequent_indent="  " * bool(_BULLET.match(line)), break_long_words=False, break_on_hyphens=False
        )
        for line in lines
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(wrapped)).strip()
