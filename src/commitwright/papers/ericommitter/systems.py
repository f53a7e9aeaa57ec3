"""ERICommitter and its controls: any number of examples, the nearest one last."""

from functools import partial

from commitwright.changes.diff import render
from commitwright.changes.shorten import shorten
from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Template
from commitwright.engine.prompter import Prompt
from commitwright.evaluation.systems.base import NEEDS_POOL, Input, System, one_line
from commitwright.evaluation.systems.lookup import Lookup

_SLOTS = ("examples", "diff")


def _prompt(inputs: Inputs, _: object) -> Prompt:
    def slots(budget: int) -> dict[str, str]:
        shown = (
            f"Change:\n{shorten(item.diff, budget // 2)}\nCommit message: {item.message}\n\n"
            for item in reversed(inputs.examples)
        )
        return {"examples": "".join(shown), "diff": shorten(render(inputs.change), budget)}

    return Prompt(slots)


def _examples(retriever: str | None, inputs: Inputs, lookup: Lookup) -> Inputs:
    return inputs.with_examples(*lookup.pool_examples(retriever))


def _with_examples(retriever: str | None) -> System:
    examples = Input(partial(_examples, retriever), ("pool", retriever) if retriever else ("pool",), None, NEEDS_POOL)
    return System(one_line(Template("eri", _SLOTS, _prompt)), (examples,))


ERI_ZERO_SHOT = System(one_line(Template("eri_zero_shot", _SLOTS, _prompt)))
ERI_FIXED = _with_examples(None)
ERI_LEXICAL = _with_examples("lexical")
ERI_SEMANTIC = _with_examples("semantic")
