"""The prompt that the thesis' systems share: a diff, at most one example, and perhaps a type."""

from commitwright.changes.diff import render
from commitwright.changes.shorten import shorten
from commitwright.conventions import CONVENTIONS
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers.cleaning import first_line


def write(case: Case, model: Model) -> list[str]:
    convention = CONVENTIONS[case.convention]
    types = f" (starting with one of {', '.join(convention.TYPES)})" if convention.TYPES else ""

    def slots(budget: int) -> dict[str, str]:
        return {
            "format": convention.PATTERN + types,
            "example_diff": shorten(case.example.diff, budget // 2) if case.example else "",
            "example_message": case.example.message if case.example else "",
            "type": case.type,
            "diff": shorten(render(case.change), budget),
        }

    return [first_line(model.ask(slots, opening=case.type))]
