"""Whether a model's message should have a body."""

from typing import Literal

from commitwright.conventions.previous import read_previous
from commitwright.engine.author_words import hint_as_body
from commitwright.engine.inputs import Inputs

Body = Literal["no", "if needed", "yes"]

_RARELY = 0.25
_PROJECT_WEIGHT = 2
"""The project's habit counts like this many of the author's own commits, so it decides for a newcomer."""


def body_wanted(inputs: Inputs) -> Body:
    options, author, project = inputs.options, inputs.context.author_habit, inputs.context.project_habit
    if options.body is not None:
        return "yes" if options.body else "no"
    if read_previous(options.previous).body:
        return "no"  # the amended commit's own body stays
    if hint_as_body(inputs):
        return "yes"
    usual = project.with_body / max(project.commits, 1)
    share = (author.with_body + _PROJECT_WEIGHT * usual) / (author.commits + _PROJECT_WEIGHT)
    is_open = options.feedback or options.instructions or any("\n\n" in text.strip() for text in options.existing)
    return "if needed" if share > _RARELY or is_open else "no"


def allows_body(inputs: Inputs) -> bool:
    return body_wanted(inputs) != "no"
