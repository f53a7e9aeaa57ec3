"""Checks a model's messages against the change and the convention.

A fault of form is repaired. A message that the change does not support is rejected.
"""

import re
import textwrap
from dataclasses import replace

from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.secrets import MASK, redact
from commitwright.changes.words import words
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.hints import read_hint
from commitwright.conventions.message import subject_line
from commitwright.conventions.tickets import take_ticket
from commitwright.engine import draft
from commitwright.engine.author_words import assemble, hinted_type
from commitwright.engine.draft.analysis import ChangeAnalysis
from commitwright.engine.draft.precedents import holds
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompt import SEPARATOR
from commitwright.models.replies import clean, unquote

_BODY_WIDTH = 72
_BULLET = re.compile(r"^(?:\d{1,2}[.)]|[-*]) +")
_BREAKING_NOTE = re.compile(r"^BREAKING[ -]CHANGE:.*(?:\n.+)*", re.M)
_TRAILER = re.compile(r"[\w-]+-(?:by|id|on|to): |(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?|refs?|pr-url):? +\S*\d", re.I)


def review(reply: str, inputs: Inputs) -> tuple[list[str], list[str]]:
    """The messages that pass, and why each of the others failed."""
    options, shown = inputs.options, shown_by(inputs)
    parts = (
        re.split(rf"^{SEPARATOR}+ *$" if options.body else r"\n", reply, flags=re.M) if options.count > 1 else [reply]
    )
    messages, rejections = [], []
    for part in [part for part in map(clean, parts) if part.strip("-")][: options.count]:
        line, _, body = part.partition("\n")
        header = _header(take_ticket(subject_line(unquote(_BULLET.sub("", line))))[0], inputs, shown)
        if reason := fault(header.subject, inputs, shown):
            rejections.append(reason)
        else:
            if not options.feedback:  # which may well ask for another type
                header = replace(header, type=hinted_type(inputs) or header.type)
            messages.append(
                assemble(header, [_body(_without_breaking_note(body, inputs), shown)] if options.body else [], inputs)
            )
    return messages, rejections


def shown_by(inputs: Inputs) -> str:
    """The text in which every name that a message mentions must occur."""
    options = inputs.options
    return evidence(inputs.change, options.branch, options.hint, options.feedback, options.last_message)


def _header(line: str, inputs: Inputs, shown: str) -> Header:
    style = inputs.context.style
    convention = CONVENTIONS[style.convention]
    if not convention.HAS_PREFIX:
        return Header(inputs.type, "", style.subject_of(line) if not style.follows(line) else line)
    line = convention.normalise(line)
    header = style.parse(line)
    if header is None or convention.is_foreign(header):
        return Header(inputs.type, inputs.scope, "" if line.endswith(":") else style.subject_of(line))
    if (style.types and header.type not in style.types) or ungrounded(header.type.strip(":"), shown):
        header = replace(header, type=inputs.type)
    if not allows_scope(style, header.scope) or ungrounded(header.scope, shown):
        header = replace(header, scope=inputs.scope)
    return header


def fault(subject: str, inputs: Inputs, shown: str) -> str | None:
    """Why the subject is rejected, if it is."""
    context = inputs.context
    if not re.search(r"\w", subject) or MASK in subject:
        return "it has no usable subject"
    if inputs.options.feedback and subject.lower().rstrip(".") == inputs.options.feedback.lower().rstrip("."):
        return "it only repeats the feedback"
    if unknown := ungrounded(subject, shown):
        return f"it names {unknown[0]}, which the change does not show"
    past = [*(item.message for item in (*context.similar, *context.same_files)), *context.recent]
    subject_words = words(subject)
    if subject_words and any(words(context.style.subject_of(line)) == subject_words for line in past):
        analysis = ChangeAnalysis(inputs.change, context)
        if not holds(subject, analysis) and subject_words not in map(
            words, [*draft.subjects(analysis), read_hint(inputs.options.hint).text]
        ):
            return "it repeats an earlier message that the change does not bear out"
    return None


def _without_breaking_note(body: str, inputs: Inputs) -> str:
    """The author's own note takes the place of the model's."""
    return _BREAKING_NOTE.sub("", body) if read_hint(inputs.options.hint).breaking else body


def _body(text: str, shown: str) -> str:
    lines = [
        line.rstrip() for line in redact(text).split("\n") if not _TRAILER.match(line) and not ungrounded(line, shown)
    ]
    wrapped = (
        textwrap.fill(
            line,
            _BODY_WIDTH,
            subsequent_indent="  " * bool(_BULLET.match(line)),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in lines
    )
    return re.sub(r"\n{3,}", "\n\n", "\n".join(wrapped)).strip()
