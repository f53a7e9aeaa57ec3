"""The one function behind `suggest`, `commit`, the hook, `eval`, the Python API and the pipeline's own systems.

The draft and each kind of model import their code when they are used, because start-up is most of a run's time.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from commitwright.engine.author_words import hinted_type
from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Method, Template
from commitwright.engine.suggestion import Suggestion

if TYPE_CHECKING:
    from commitwright.engine.prompter import Prompt, Prompter
    from commitwright.models.base import PromptFormat


def suggest(inputs: Inputs, prompter: "Prompter | None" = None) -> Suggestion:
    """Takes a change with its history and the author's options. Without a model, it writes the draft."""
    if prompter is None:
        language = inputs.options.language
        notes = () if inputs.options.in_english else (f"the draft is in English; name a model for {language}",)
        drafted = _draft(inputs)
        return replace(drafted, notes=(*notes, *drafted.notes))
    if prompter.settings.rendering == "completion":
        from commitwright.engine.small_model.sampling import from_samples

        return from_samples(_with_hinted_type(inputs), _prompt(inputs, "completion"), prompter)
    if _needs_no_model(inputs, prompter) and (drafted := _draft(inputs)).sure:
        return drafted

    from commitwright.engine.chat import from_chat

    return from_chat(_with_hinted_type(inputs), prompter)


def _needs_no_model(inputs: Inputs, prompter: "Prompter") -> bool:
    """No model improves on the message of an exact revert, nor a small one on a draft that is sure."""
    options = inputs.options
    if options.feedback or not options.in_english:
        return False
    return bool(inputs.context.reverted) or (prompter.settings.is_brief and not (options.instructions or options.body))


def _draft(inputs: Inputs) -> Suggestion:
    from commitwright.engine import draft

    return draft.suggest(inputs)


def _prompt(inputs: Inputs, rendering: "PromptFormat") -> "Prompt":
    if rendering == "completion":
        from commitwright.engine.small_model.prompt import completion_prompt

        return completion_prompt(_with_hinted_type(inputs))

    from commitwright.engine.prompt import chat_prompt

    return chat_prompt(_with_hinted_type(inputs))


def _with_hinted_type(inputs: Inputs) -> Inputs:
    return replace(inputs, type=hinted_type(inputs) or inputs.type)


COMMITWRIGHT = Method(suggest, Template("commitwright", ("format", "diff", "precedents", "notes"), _prompt))
DRAFT = Method(suggest)
