"""A small model's prefix is forced, and the subjects that it samples compete with the draft's."""

from commitwright.engine import draft
from commitwright.engine.draft.analysis import ChangeAnalysis
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompter import Answer, Prompt, Prompter
from commitwright.engine.small_model.reranker import choose
from commitwright.engine.suggestion import Suggestion

_TEMPERATURES = (0.7,) * 15
_SUBJECT_TOKENS = 16


def sample_subjects(prompt: Prompt, prompter: Prompter) -> Answer:
    return prompter.sample(prompt, _TEMPERATURES, _SUBJECT_TOKENS)


def from_samples(inputs: Inputs, prompt: Prompt, prompter: Prompter) -> Suggestion:
    answer, analysis = sample_subjects(prompt, prompter), ChangeAnalysis(inputs.change, inputs.context)
    subjects = draft.subjects(analysis, lambda analysis: choose(analysis, answer.texts, inputs))
    return answer.suggesting(draft.messages(inputs, subjects))
