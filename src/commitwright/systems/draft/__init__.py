"""A message without a model: extractors propose subjects from facts of the change, and one ranker picks."""

import textwrap
from collections.abc import Callable

from commitwright.changes.diff import FileChange
from commitwright.conventions import verb_object
from commitwright.conventions.compose import compose
from commitwright.conventions.header import Header
from commitwright.systems.case import Case
from commitwright.systems.draft.author import assemble, hint_as_body, hinted_header, hinted_type
from commitwright.systems.draft.files import plain_fact
from commitwright.systems.draft.ranker import rank
from commitwright.systems.draft.view import Proposal, View

_BODY_FILES = 8


def write(case: Case) -> list[str]:
    return messages(case, subjects(View(case.change, case.context)))


def messages(case: Case, found: list[str]) -> list[str]:
    """From subjects, the best first. A hint that says what the change does goes before them; any other is the body."""
    style, wishes = case.context.style, case.wishes
    if style.convention == "verb-object":
        found = sorted(found, key=lambda subject: verb_object.parse(subject) is None)
    kind = hinted_type(case) or case.type
    headers = [Header(kind, case.scope, subject) for subject in found]
    if hinted := hinted_header(case):
        headers.insert(0, hinted)
    body = [hint_as_body(case), _body(case) if wishes.body else ""]
    return list(dict.fromkeys(assemble(header, body, case) for header in headers[: 4 * wishes.count + 4]))


def subjects(view: View, ranking: Callable[[View], list[Proposal]] = rank) -> list[str]:
    """The best first. Those that fit the project's length come before those that would have to be cut."""
    if fact := plain_fact(view):
        return [fact]
    context = view.context
    room = context.style.max_length - len(compose(Header(context.types[0], context.scopes[0], ""), context.style))
    return sorted((proposal.subject for proposal in ranking(view)), key=lambda subject: len(subject) > room)


def _body(case: Case) -> str:
    """One line for each of the most edited files."""
    files = sorted(case.change, key=lambda file: (file.by_tool, -file.additions - file.deletions))
    lines = [f"- {_line(file, case)}" for file in files[:_BODY_FILES]]
    if len(files) > _BODY_FILES:
        lines.append(f"- and {len(files) - _BODY_FILES} more")
    return "\n".join(
        textwrap.fill(line, 72, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)
        for line in lines
    )


def _line(file: FileChange, case: Case) -> str:
    if file.status in ("added", "deleted"):
        return f"{'add' if file.status == 'added' else 'remove'} {file.path}"
    return f"{file.path}: {subjects(View((file,), case.context))[0]}"
