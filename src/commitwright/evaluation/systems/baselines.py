"""Two yardsticks: a message that says nothing, and the prompt that other tools use."""

from commitwright.changes.diff import render
from commitwright.changes.shorten import shorten
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.header import Header
from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Method, Template
from commitwright.engine.prompter import Prompt
from commitwright.engine.suggestion import Suggestion
from commitwright.evaluation.systems.base import HISTORY, PREFIX, System, whole_reply

_SUBJECT_CHARS = 120


def _prefix_and_update(inputs: Inputs, _: object) -> Suggestion:
    return Suggestion((CONVENTIONS[inputs.convention].format(Header(inputs.type, inputs.scope, "update")),))


def _diff_and_latest_subjects(inputs: Inputs, rendering: str) -> Prompt:
    label = "Commit message: " if rendering == "completion" else ""
    recent = "\n".join(f"{label}{line[:_SUBJECT_CHARS]}" for line in reversed(inputs.context.recent))
    return Prompt(lambda budget: {"recent": recent, "diff": shorten(render(inputs.change), budget)})


FLOOR = System(Method(_prefix_and_update), (PREFIX,))
RECENT = System(
    whole_reply(Template("recent", ("recent", "diff"), _diff_and_latest_subjects)), (HISTORY,), like_the_command=True
)
