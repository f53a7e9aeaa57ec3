"""Turns past commits into training examples: the prompt for each change, and the subject that its author wrote."""

from collections.abc import Iterable
from typing import NamedTuple

from commitwright.changes.grounding import evidence, ungrounded
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompter import PromptSettings
from commitwright.engine.small_model.prompt import completion_prompt


class TrainingExample(NamedTuple):
    prompt: str
    answer: str


def training_examples(commits: Iterable[tuple[Inputs, str]], settings: PromptSettings) -> list[TrainingExample]:
    """A subject that names something its change does not show is left out: it would teach the model to invent."""
    found = []
    for inputs, message in commits:
        subject = inputs.context.style.subject_of(message)
        if subject and not ungrounded(subject, evidence(inputs.change)):
            found.append(TrainingExample(settings.render(completion_prompt(inputs)), f" {subject}\n"))
    return found
