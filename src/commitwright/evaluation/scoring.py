"""Scores messages that were written elsewhere, in the way that the pipeline scores its own."""

import warnings
from collections.abc import Sequence
from typing import Any

from commitwright.changes.diff import parse
from commitwright.changes.grounding import evidence
from commitwright.conventions import CONVENTIONS, split
from commitwright.conventions.message import body_of, subject_line
from commitwright.conventions.style import detect
from commitwright.errors import CommitwrightError
from commitwright.evaluation.bodies import own_words
from commitwright.evaluation.metrics import wordnet
from commitwright.evaluation.metrics.aggregate import aggregate
from commitwright.evaluation.metrics.statistics import Outcome, measure


def score_messages(
    messages: Sequence[str], references: Sequence[str], convention: str | None, diffs: Sequence[str] | None
) -> dict[str, Any]:
    _check({"messages": messages, "references": references} | ({} if diffs is None else {"diffs": diffs}))
    subjects = list(map(subject_line, references))
    convention = convention or detect(subjects).convention
    if convention not in CONVENTIONS:
        raise CommitwrightError(f"unknown convention '{convention}'; choose from {', '.join(CONVENTIONS)}")
    # As in a corpus that is filtered by its format, only the customary types count if the references keep to them.
    customary = CONVENTIONS[convention].TYPES
    types = customary if all(split(subject, convention).type in customary for subject in subjects) else ()
    if (synonyms := wordnet.load()) is None:
        warnings.warn(wordnet.ADVICE, stacklevel=3)
    shown = [evidence(parse(diff)) for diff in diffs or [""] * len(messages)]
    outcomes = [
        Outcome(own_words(ours), subject, convention, seen, types, body=body_of(real))
        for ours, subject, real, seen in zip(messages, subjects, references, shown, strict=True)
    ]
    scores = aggregate([measure(outcome, synonyms) for outcome in outcomes])
    return {name: value for name, value in scores.items() if name != "grounded" or diffs}


def _check(lists: dict[str, Sequence[str]]) -> None:
    if len({len(texts) for texts in lists.values()}) > 1:
        counts = ", ".join(f"{len(texts)} {name}" for name, texts in lists.items())
        raise CommitwrightError(f"the lists should be equally long, but there are {counts}")
    for name, texts in lists.items():
        if not texts:
            raise CommitwrightError(f"there are no {name} to score")
        for place, text in enumerate(texts):
            if not isinstance(text, str):
                raise CommitwrightError(f"{name}[{place}] is {type(text).__name__}, not text")
