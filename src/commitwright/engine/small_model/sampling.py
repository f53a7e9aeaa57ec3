"""A small model's prefix is forced, and a subject that it samples is used only where the draft is not sure."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

from rapidfuzz.distance import Indel

from commitwright.engine import draft
from commitwright.engine.draft.outline import Subject
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompter import Prompt, Prompter
from commitwright.engine.small_model.analysis import ChangeAnalysis
from commitwright.engine.small_model.plausibility import PlausibilityCheck
from commitwright.engine.small_model.salience import tokens
from commitwright.engine.suggestion import Suggestion

_TEMPERATURES = (0.7,) * 15
_SUBJECT_TOKENS = 16
_MIN_AGREEMENT = 0.55
"""The mean similarity to all samples that one of them needs."""


def from_samples(inputs: Inputs, prompt: Prompt, prompter: Prompter) -> Suggestion:
    answer, drafts = prompter.sample(prompt, _TEMPERATURES, _SUBJECT_TOKENS), draft.subjects(inputs)
    sampled = [Subject(text) for text in trusted(answer.texts, inputs)]  # not sure: a third were graded untrue
    lead = 1 if drafts[0].sure else 0
    chosen = draft.suggesting(inputs, [*drafts[:lead], *sampled, *drafts[lead:]])
    return replace(answer.suggesting(chosen.messages, chosen.notes), sure=chosen.sure)


def trusted(samples: Sequence[str], inputs: Inputs) -> list[str]:
    """Those that the change bears out, by how far all the samples agree with them."""
    check, voters = PlausibilityCheck(ChangeAnalysis(inputs.change, inputs.context)), list(map(tokens, samples))
    agreement = {text: fmean(Indel.normalized_similarity(tokens(text), voter) for voter in voters) for text in samples}
    ranked = sorted(agreement, key=agreement.__getitem__, reverse=True)
    return [text for text in ranked if agreement[text] >= _MIN_AGREEMENT and not check.rejection(text)]
