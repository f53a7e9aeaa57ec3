"""ERICommitter and its controls: any number of examples, the nearest one last."""

from commitwright.changes.diff import render
from commitwright.changes.shorten import shorten
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers.cleaning import first_line


def write(case: Case, model: Model) -> list[str]:
    def slots(budget: int) -> dict[str, str]:
        shown = (
            f"Change:\n{shorten(item.diff, budget // 2)}\nCommit message: {item.message}\n\n"
            for item in reversed(case.examples)
        )
        return {"examples": "".join(shown), "diff": shorten(render(case.change), budget)}

    return [first_line(model.ask(slots))]
