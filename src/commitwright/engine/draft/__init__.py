"""The message that is written without a model. Rules describe the change, and each says whether it is sure."""

import textwrap
from dataclasses import replace

from commitwright.changes.diff import FileChange
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.compose import fits
from commitwright.conventions.header import Header
from commitwright.engine.author_words import assemble, hint_as_body, hinted_header, hinted_type
from commitwright.engine.draft import rules
from commitwright.engine.draft.habits import type_for, usual_header
from commitwright.engine.draft.outline import Outline, Subject
from commitwright.engine.inputs import Inputs
from commitwright.engine.suggestion import UNSURE_NOTE, Suggestion

_BODY_FILES = 8


def suggest(inputs: Inputs) -> Suggestion:
    return suggesting(inputs, subjects(inputs))


def suggesting(inputs: Inputs, found: list[Subject]) -> Suggestion:
    sure = found[0].sure or hinted_header(inputs) is not None
    return Suggestion(tuple(_messages(inputs, found)), notes=() if sure else (UNSURE_NOTE,), sure=sure)


def subjects(inputs: Inputs) -> list[Subject]:
    """The best first. One that would have to be cut comes last, since what is left of it may be no phrase."""
    style = inputs.context.style
    accepts = CONVENTIONS[style.convention].accepts_subject
    fitting, long = [], []
    for subject in rules.subjects(Outline(inputs.change, inputs.context)):
        if fits(_header(subject, inputs), style, inputs.options.branch):
            fitting.append(subject)
        else:
            long.append(Subject(subject.text))
    found = sorted(fitting, key=lambda subject: (not subject.sure, not accepts(subject.text))) or long[::-1]
    if reverted := inputs.context.reverted:
        found.insert(0, Subject(f'revert "{style.subject_of(reverted.subject)}"', True, intent="revert"))
    return found


def _header(subject: Subject, inputs: Inputs) -> Header:
    if kind := hinted_type(inputs):
        return Header(kind, inputs.scope, subject.text)
    context = inputs.context
    if usual := usual_header(subject, context):
        return usual if context.style.scope_use == "optional" else replace(usual, scope=inputs.scope)
    known = type_for(subject.intent, context) if subject.intent not in ("", "release") else None
    return Header(known or inputs.type, inputs.scope, subject.text)


def _messages(inputs: Inputs, found: list[Subject]) -> list[str]:
    """A hint that says what the change does goes before the subjects. Any other is the body."""
    headers, options = [_header(subject, inputs) for subject in found], inputs.options
    if hinted := hinted_header(inputs):
        headers.insert(0, hinted)
    body = [hint_as_body(inputs), _body(inputs) if options.body else ""]
    reverted = inputs.context.reverted
    if reverted and options.body is not False:
        body = [reverted.body * (reverted.commit not in options.previous), body[0]]
    messages = [assemble(header, body, inputs) for header in headers[: 4 * options.count + 4]]
    if reverted and not (hinted or options.type or options.scope is not None):
        messages[0] = assemble(headers[0], body, inputs, reverted.line)
    return list(dict.fromkeys(messages))


def _body(inputs: Inputs) -> str:
    """One line for each of the most edited files."""
    files = sorted(inputs.change, key=lambda file: (file.by_tool, -file.additions - file.deletions))
    lines = [f"- {_line(file, inputs)}" for file in files[:_BODY_FILES]]
    if len(files) > _BODY_FILES:
        lines.append(f"- and {len(files) - _BODY_FILES} more")
    return "\n".join(
        textwrap.fill(line, 72, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
        for line in lines
    )


def _line(file: FileChange, inputs: Inputs) -> str:
    if file.status in ("added", "deleted"):
        return f"{'add' if file.status == 'added' else 'remove'} {file.path}"
    return f"{file.path}: {rules.subjects(Outline((file,), inputs.context))[0].text}"
