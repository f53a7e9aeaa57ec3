"""The one function behind `suggest`, `commit`, the hook, `eval`, the Python API and the pipeline's own systems.

What only a model needs is imported when one is used, because start-up is most of a draft's time.
"""

from dataclasses import replace
from typing import TYPE_CHECKING

from commitwright.engine import draft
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
        return Suggestion(tuple(draft.write(inputs)), notes=notes)
    prompt = _prompt(inputs, prompter.settings.rendering)
    if prompter.settings.rendering == "completion":
        from commitwright.engine.small_model.sampling import from_samples

        return from_samples(_with_hinted_type(inputs), prompt, prompter)
    return _from_chat(_with_hinted_type(inputs), prompt, prompter)


def _prompt(inputs: Inputs, rendering: "PromptFormat") -> "Prompt":
    from commitwright.engine.prompt import chat_prompt, completion_prompt

    return (chat_prompt if rendering == "chat" else completion_prompt)(_with_hinted_type(inputs))


def _with_hinted_type(inputs: Inputs) -> Inputs:
    return replace(inputs, type=hinted_type(inputs) or inputs.type)


def _from_chat(inputs: Inputs, prompt: "Prompt", prompter: "Prompter") -> Suggestion:
    """The model's messages that pass the checks, then as many drafts as it takes to have enough."""
    from commitwright.engine.repair import review
    from commitwright.models.replies import fault_of, first_line

    options = inputs.options
    answer = prompter.ask(prompt, one_line=options.count == 1 and not options.body)
    if fault_of(answer.exchanges[-1].reply):
        return answer.suggesting([first_line(answer.text)])  # only a model that is being scored gets here
    messages, rejections = review(answer.text, inputs)
    if len(messages) < options.count and not options.feedback:  # a draft cannot act on feedback
        messages += draft.write(inputs)
    notes = [f"set the model's message aside for another, because {reason}" for reason in rejections[:1]]
    return answer.suggesting(dict.fromkeys(messages), notes, bool(rejections))


COMMITWRIGHT = Method(suggest, Template("commitwright", ("format", "diff", "precedents", "notes"), _prompt))
DRAFT = Method(suggest)
