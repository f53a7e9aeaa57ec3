"""The completion that a small model continues. Tuned models have learned it: see `checkpoint.FORMAT`."""

from functools import partial

from commitwright.engine.inputs import Inputs
from commitwright.engine.prompt import authors_reason, format_of, predicted_prefix
from commitwright.engine.prompter import Prompt
from commitwright.engine.small_model.analysis import ChangeAnalysis
from commitwright.engine.small_model.digest import digest, key_words

_DIGEST_SHARE = 0.36
_PRECEDENTS, _PRECEDENT_CHARS = 2, 80


def completion_prompt(inputs: Inputs) -> Prompt:
    return Prompt(
        partial(completion_slots, inputs, ChangeAnalysis(inputs.change, inputs.context)), predicted_prefix(inputs)
    )


def completion_slots(inputs: Inputs, analysis: ChangeAnalysis, budget: int) -> dict[str, str]:
    context = inputs.context
    near = dict.fromkeys(
        context.style.subject_of(item.message)[:_PRECEDENT_CHARS] for item in context.similar[:_PRECEDENTS]
    )
    why = f"\nWhy: {reason}" if (reason := authors_reason(inputs)) else ""
    return {
        "format": format_of(inputs),
        "precedents": "".join(f"Earlier commit: {subject}\n" for subject in reversed(near)),
        "diff": digest(analysis, int(budget * _DIGEST_SHARE)),
        "notes": f"\nKey words: {' '.join(key_words(analysis))}{why}",
    }
