"""What other tools do: the diff, and the last ten subjects."""

from commitwright.changes.diff import render
from commitwright.changes.shorten import shorten
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers.cleaning import first_line


def write(case: Case, model: Model) -> list[str]:
    recent = "\n".join(f"Commit message: {line[:120]}" for line in reversed(case.context.recent))
    return [first_line(model.ask(lambda budget: {"recent": recent, "diff": shorten(render(case.change), budget)}))]
