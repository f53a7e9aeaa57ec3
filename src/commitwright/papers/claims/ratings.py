"""A model stands in for a paper's raters. Like them, it reads a commit once and answers every question about it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from commitwright.engine.prompter import Prompt, Prompter
from commitwright.evaluation.study import commit_prompt
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.ratings import Marks
from commitwright.models.base import Backend
from commitwright.models.reasoning import without_reasoning

MapItems = Callable[[Callable[[int], Marks], Sequence[int]], Sequence[Marks]]

_TOKENS_FOR_A_SCORE, _SPARE_TOKENS = 15, 60


def rate(study: Study, backend: Backend, map_items: MapItems) -> Marks:
    """An answer that cannot be read is left out."""
    found = map_items(partial(_rate_item, study, backend), list(study.items))
    return Marks(
        {key: score for marks in found for key, score in marks.scores.items()},
        {number: choice for marks in found for number, choice in marks.choices.items()},
    )


def unreadable(study: Study, marks: Marks) -> int:
    scores = len(study.rubric.criteria) * sum(len(item.messages) for item in study.items.values())
    return scores + sum(map(study.asks_preference, study.items)) - len(marks.scores) - len(marks.choices)


def ratings_by_commit(study: Study, marks: Marks, system: str) -> dict[str, dict[str, float]]:
    """Each criterion's score, and as `preferred` the system's share of the judge's choice."""
    found: dict[str, dict[str, float]] = {}
    for number, item in study.items.items():
        letter = next(letter for letter, message in item.messages.items() if system in message.systems)
        keys = [(number, letter, name) for name in study.rubric.criteria]
        found[item.id] = {key[-1]: marks.scores[key] for key in keys if key in marks.scores}
        if chosen := marks.choices.get(number) if study.asks_preference(number) else letter:
            winners = [name for at in chosen for name in item.messages[at].systems]
            found[item.id]["preferred"] = (system in winners) / len(winners)
    return found


def _rate_item(study: Study, backend: Backend, number: int) -> Marks:
    item, letters = study.items[number], commit_prompt.shown_letters(study, number)
    prompt, asks_preference = commit_prompt.prompt_for(study.rubric, item, letters), study.asks_preference(number)
    if asks_preference:
        prompt = Prompt(partial(_with_preference, prompt, study.rubric.preference))
    room = _SPARE_TOKENS + _TOKENS_FOR_A_SCORE * len(letters) * len(study.rubric.criteria)
    model = Prompter(backend, replace(commit_prompt.settings_for(item), max_tokens=room))
    reply, marks = without_reasoning(model.ask(prompt, one_line=False).exchanges[-1].reply.text), Marks({}, {})
    for shown, letter in letters.items():
        for name, criterion in study.rubric.criteria.items():
            if (score := commit_prompt.score_of(reply, shown, name)) is not None and score in criterion.levels:
                marks.scores[number, letter, name] = score
    if asks_preference and (choice := commit_prompt.choice_of(reply, letters)):
        marks.choices[number] = choice
    return marks


def _with_preference(prompt: Prompt, question: str, budget: int) -> dict[str, str]:
    slots = prompt.slots(budget)
    return {
        **slots,
        "questions": f"{slots['questions']}\n\nAnd once, for all the messages:\npreferred: {question}",
        "form": slots["form"].removesuffix("}") + ', "preferred": "LETTER"}',
    }
