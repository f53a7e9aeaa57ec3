"""The thesis' prompted systems. They share one prompt: a diff, at most one example, and perhaps a type."""

from dataclasses import replace

from commitwright.changes.diff import render
from commitwright.changes.shorten import shorten
from commitwright.conventions import CONVENTIONS
from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Template
from commitwright.engine.prompter import Prompt
from commitwright.evaluation.systems.base import Input, System, one_line
from commitwright.evaluation.systems.lookup import Lookup


def _prompt(inputs: Inputs, _: object) -> Prompt:
    convention, example = CONVENTIONS[inputs.convention], inputs.example
    types = f" (starting with one of {', '.join(convention.TYPES)})" if convention.TYPES else ""

    def slots(budget: int) -> dict[str, str]:
        return {
            "format": convention.PATTERN + types,
            "example_diff": shorten(example.diff, budget // 2) if example else "",
            "example_message": example.message if example else "",
            "type": inputs.type,
            "diff": shorten(render(inputs.change), budget),
        }

    return Prompt(slots, opening=inputs.type)


def _predicted_type(inputs: Inputs, lookup: Lookup) -> Inputs:
    return replace(inputs, type=lookup.predicted_type())


def _true_type(inputs: Inputs, lookup: Lookup) -> Inputs:
    return replace(inputs, type=lookup.true_type())


def _nearest_of_all(inputs: Inputs, lookup: Lookup) -> Inputs:
    return inputs.with_examples(lookup.dense_example(None))


def _nearest_of_its_type(inputs: Inputs, lookup: Lookup) -> Inputs:
    return inputs.with_examples(lookup.dense_example(inputs.type))


NEAREST = Input(_nearest_of_all, ("embed",), ("embed",))
_NEAREST_OF_ITS_TYPE = replace(NEAREST, add=_nearest_of_its_type)
_PREDICTED_TYPE = Input(_predicted_type, ("finetune", "classify"))
_TRUE_TYPE = Input(_true_type, in_replay=None, limit="is told the true type, which a replay never does")
_ONE_SHOT = ("format", "diff", "example_diff", "example_message")

ZERO_SHOT = System(one_line(Template("zero_shot", ("format", "diff"), _prompt)))
ZERO_SHOT_FORMAT = System(one_line(Template("zero_shot_format", ("format", "diff"), _prompt)))
"""Not in the thesis. It is told the format that the other systems learn from their example, so it is the fair rival."""
RAG = System(one_line(Template("rag", _ONE_SHOT, _prompt)), (NEAREST,))
ARC_PR = System(one_line(Template("arc_pr", (*_ONE_SHOT, "type"), _prompt)), (_PREDICTED_TYPE, _NEAREST_OF_ITS_TYPE))
ARC_PR_GOLDEN = System(ARC_PR.method, (_TRUE_TYPE, _NEAREST_OF_ITS_TYPE), upper_bound=True)
