"""A model fills in a study's rubric.

A grade or a preference takes one request for each commit. Any other rubric takes one for each question, in both orders.
"""

import re
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, get_args

from commitwright.changes.compact import compact
from commitwright.changes.diff import parse, printable
from commitwright.engine.prompter import Prompt, Prompter, PromptSettings
from commitwright.engine.suggestion import Exchange
from commitwright.evaluation.study import commit_prompt
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.ratings import Marks
from commitwright.models.base import Backend, Reply, Request
from commitwright.models.reasoning import without_reasoning
from commitwright.models.sampling import missing_fields

Order = Literal["forward", "reversed"]

_DIFF_CHARS = {"chat": 8000, "completion": 1000}
_TOKENS = {"chat": 24, "completion": 6}
_MESSAGE_CHARS = 1000
_REMEMBERED_CHANGES = 256
_DESCRIBING = threading.Lock()
_LABEL = (
    r"(?:the |my )?(?:final )?(?:score|rating|answer|letter)(?: (?:of|for) (?:the best message|message \w))?(?: is)?"
)
_PREAMBLE = rf"""\A[\s*_`"'(\[#]*(?i:{_LABEL}\b)?[\s*_`"'(\[:=]*"""
_SCORE = re.compile(_PREAMBLE + r"(\d)(?:\.0+)?(?![\w%]|[.,]\d| ?(?:-|\u2013|to|or|,) ?\d)")
_LETTER = re.compile(
    _PREAMBLE + r"(?:(?i:message) ([A-Z])\b|([A-Za-z])(?![\w']| +[\w&]))(?!,? ?(?:and |or |/)?[A-Z]\b)"
)


@dataclass(frozen=True)
class Question:
    item: int
    order: Order
    message: str = ""
    criterion: str = ""
    """Empty, like `message`, where the question is which message is preferred, or is about the whole commit."""


@dataclass(frozen=True)
class Answer:
    question: Question
    reply: str
    value: int | str | None
    """The score, or the study's letter for the preferred message, or both letters for a tie. None if unreadable."""
    model: str | None = None
    """The model that answered, as the server names it."""
    sent: dict[str, Any] | None = None
    """The sampling settings that were really sent. None, like `model`, for a reply that was cached without them."""
    dropped: tuple[str, ...] = ()
    """The judge's sampling settings that were not sent."""


@dataclass(frozen=True)
class Judgement:
    study: str
    model: str
    answers: list[Answer]
    labelled_by: Literal["model"] = "model"
    format: Literal[1] = 1

    @property
    def unreadable(self) -> int:
        return sum(answer.value is None for answer in self.answers)

    @property
    def dropped(self) -> list[str]:
        return sorted({name for answer in self.answers for name in answer.dropped})

    def marks(self) -> dict[str, Marks]:
        """The scores and choices for each of the two orders."""
        orders: dict[str, Marks] = {order: Marks({}, {}) for order in get_args(Order)}
        for answer in self.answers:
            asked = answer.question
            if isinstance(answer.value, int):
                orders[asked.order].scores[asked.item, asked.message, asked.criterion] = answer.value
            elif answer.value:
                orders[asked.order].choices[asked.item] = answer.value
        return orders


MapQuestions = Callable[[Callable[[Question], list[Answer]], Sequence[Question]], Sequence[list[Answer]]]
"""Works like `map`. The command passes a thread pool, and the pipeline a Prefect flow."""


class RecordingBackend:
    """Remembers each request with its reply."""

    def __init__(self, backend: Backend) -> None:
        self._backend = backend
        self.identity, self.formats, self.local = backend.identity, backend.formats, backend.local
        self.exchanges: list[Exchange] = []

    def probe(self) -> str:
        return self._backend.probe()

    def write(self, request: Request) -> Reply:
        reply = self._backend.write(request)
        self.exchanges.append(Exchange(request, reply))
        return reply


def judge(study: Study, backend: Backend, map_questions: MapQuestions) -> Judgement:
    template = Path(__file__).with_name("judge.txt").read_text(encoding="utf-8")
    rendering = backend.formats[0]
    settings = PromptSettings(template, rendering, _DIFF_CHARS[rendering], _TOKENS[rendering])

    def recorded_answers(question: Question) -> list[Answer]:
        recorder = RecordingBackend(backend)
        if study.rubric.kind:
            answers = _answers_on_commit(study, question, recorder)
        else:
            answers = [_answer(study, question, Prompter(recorder, settings))]
        request, reply = recorder.exchanges[-1]  # the answers come from the last reply
        dropped = () if reply.sent is None else tuple(missing_fields(request, reply.sent))
        return [replace(answer, model=reply.model, sent=reply.sent, dropped=dropped) for answer in answers]

    answered = map_questions(recorded_answers, questions(study))
    return Judgement(study.id, backend.identity, [answer for answers in answered for answer in answers])


def questions(study: Study) -> list[Question]:
    """One for each request."""
    if study.rubric.kind:
        return [Question(number, "forward") for number in commit_prompt.asked_items(study)]
    asked = []
    for number, item in study.items.items():
        for order in get_args(Order):
            asked += [Question(number, order, at, name) for at in item.messages for name in study.rubric.criteria]
            asked += [Question(number, order)] * study.asks_preference(number)
    return asked


def score_in(reply: str) -> int | None:
    """Only a reply that starts with one digit counts: a number further on may be anything."""
    found = _SCORE.match(reply)
    return int(found[1]) if found else None


def letter_in(reply: str) -> str | None:
    found = _LETTER.match(reply)
    return (found[1] or found[2]).upper() if found else None


def _answers_on_commit(study: Study, question: Question, backend: Backend) -> list[Answer]:
    item, letters = study.items[question.item], commit_prompt.shown_letters(study, question.item)
    model = Prompter(backend, commit_prompt.settings_for(item))
    answer = model.ask(commit_prompt.prompt_for(study.rubric, item, letters), one_line=False)
    reply = printable(without_reasoning(answer.exchanges[-1].reply.text)).strip()  # it is JSON, and no message
    if study.rubric.kind == "preference":
        return [Answer(question, reply, commit_prompt.choice_of(reply, letters))]
    answers = []
    for shown, letter in letters.items():
        for name, criterion in study.rubric.criteria.items():
            score = commit_prompt.score_of(reply, shown, name)
            asked = replace(question, message=letter, criterion=name)
            answers.append(Answer(asked, reply, score if score in criterion.levels else None))
    return answers


def _answer(study: Study, question: Question, model: Prompter) -> Answer:
    """The reversed order reverses both the messages and the levels, and gives the messages new letters."""
    item, step = study.items[question.item], 1 if question.order == "forward" else -1
    real_letter = dict(zip(item.messages, list(item.messages)[::step], strict=True))
    texts = {
        shown: " ".join(item.messages[letter].text.split())[:_MESSAGE_CHARS] for shown, letter in real_letter.items()
    }
    slots = {"messages": "\n".join(f"Message {shown}: {text or '(empty)'}" for shown, text in texts.items())}
    if criterion := study.rubric.criteria.get(question.criterion):
        levels = [f"{level} = {meaning}" for level, meaning in sorted(criterion.levels.items())[::step]]
        target = next(shown for shown, letter in real_letter.items() if letter == question.message)
        slots["question"] = "\n".join([f"About message {target}: {criterion.question}", *levels])
        slots |= {"form": "one digit", "cue": f"Score of message {target}:"}
    else:
        slots |= {"question": study.rubric.preference, "form": "one letter", "cue": "Letter of the best message:"}

    def slots_within(budget: int) -> dict[str, str]:
        with _DESCRIBING:  # a commit's questions are asked at the same time, and all would miss the cache
            return slots | {"change": _described(item.diff, budget)}

    reply = model.ask(Prompt(slots_within)).text
    if not criterion:
        return Answer(question, reply, real_letter.get(letter_in(reply) or ""))
    return Answer(question, reply, score if (score := score_in(reply)) in criterion.levels else None)


@lru_cache(maxsize=_REMEMBERED_CHANGES)
def _described(diff: str, budget: int) -> str:
    """Searching a diff for secrets takes far longer than sending it, and every question on a commit shows the same."""
    change = parse(diff)
    # What holds no diff is a change told in words, as in the public ratings.
    return compact(change, budget) if change else diff[:budget]
