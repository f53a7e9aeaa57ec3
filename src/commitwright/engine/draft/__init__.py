"""A message without a model: extractors propose subjects from facts of the change, and one ranker picks."""

import textwrap
from collections.abc import Callable

from commitwright.changes.diff import FileChange
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.compose import compose
from commitwright.conventions.header import Header
from commitwright.engine.author_words import assemble, hint_as_body, hinted_header, hinted_type
from commitwright.engine.draft.analysis import ChangeAnalysis, Proposal
from commitwright.engine.draft.files import plain_fact
from commitwright.engine.draft.ranker import rank
from commitwright.engine.inputs import Inputs

_BODY_FILES = 8


def write(inputs: Inputs) -> list[str]:
    return messages(inputs, subjects(ChangeAnalysis(inputs.change, inputs.context)))


def messages(inputs: Inputs, found: list[str]) -> list[str]:
    """From subjects, the best first. A hint that says what the change does goes before them; any other is the body."""
    style, options = inputs.context.style, inputs.options
    found = sorted(found, key=lambda subject: not CONVENTIONS[style.convention].accepts_subject(subject))
    kind = hinted_type(inputs) or inputs.type
    headers = [Header(kind, inputs.scope, subject) for subject in found]
    if hinted := hinted_header(inputs):
        headers.insert(0, hinted)
    body = [hint_as_body(inputs), _body(inputs) if options.body else ""]
    return list(dict.fromkeys(assemble(header, body, inputs) for header in headers[: 4 * options.count + 4]))


def subjects(analysis: ChangeAnalysis, ranking: Callable[[ChangeAnalysis], list[Proposal]] = rank) -> list[str]:
    """The best first. Those that fit the project's length come before those that would have to be cut."""
    if fact := plain_fact(analysis):
        return [fact]
    context = analysis.context
    room = context.style.max_length - len(compose(Header(context.types[0], context.scopes[0], ""), context.style))
    return sorted((proposal.subject for proposal in ranking(analysis)), key=lambda subject: len(subject) > room)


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
    return f"{file.path}: {subjects(ChangeAnalysis((file,), inputs.context))[0]}"
