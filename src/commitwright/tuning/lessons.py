"""A past commit as the prompt that it would have got, and the subject that its author wrote."""

from collections.abc import Iterable
from typing import NamedTuple

from commitwright.changes.grounding import evidence, ungrounded
from commitwright.systems.case import Case
from commitwright.systems.commitwright.prompt import completion_slots, opening
from commitwright.systems.draft.view import View
from commitwright.systems.model import filled


class Lesson(NamedTuple):
    prompt: str
    answer: str


def lessons_of(commits: Iterable[tuple[Case, str]], template: str, diff_chars: int) -> list[Lesson]:
    """A subject that names something its change does not show is left out: it would teach the model to invent."""
    found = []
    for case, message in commits:
        subject = case.context.style.subject_of(message)
        if subject and not ungrounded(subject, evidence(case.change)):
            slots = completion_slots(case, View(case.change, case.context), diff_chars)
            found.append(Lesson(filled(template, slots, opening(case)), f" {subject}\n"))
    return found
