"""The one request in which a model judges all the messages of a commit, and the reading of its reply."""

import json
from collections.abc import Mapping
from pathlib import Path
from string import ascii_uppercase
from textwrap import indent
from typing import Any

from commitwright.changes.compact import compact
from commitwright.changes.diff import parse
from commitwright.engine.prompter import Prompt, PromptSettings
from commitwright.evaluation.study.design import Item, Study
from commitwright.evaluation.study.rubric import Rubric
from commitwright.store import fingerprint

DIFF_CHARS = 24_000

_MESSAGE_CHARS = 5000
_TOKENS_FOR_A_MESSAGE, _SPARE_TOKENS = 30, 60
_TIE = "tie"


def asked_items(study: Study) -> list[int]:
    """Two systems that wrote the same message tie, and nobody is asked."""
    return [number for number in study.items if study.rubric.criteria or study.asks_preference(number)]


def shown_letters(study: Study, number: int) -> dict[str, str]:
    """The study's letter for each letter that the model sees.

    Commits come in rounds of one for each system. A round shuffles the systems and then rotates them, so each system
    stands in each place once.
    """
    round_number, turn = divmod(asked_items(study).index(number), len(study.systems))
    systems = sorted(study.systems, key=lambda system: fingerprint(round_number, system))
    letter_of = {system: at for at, message in study.items[number].messages.items() for system in message.systems}
    letters = dict.fromkeys(letter_of[system] for system in (*systems[turn:], *systems[:turn]))
    return dict(zip(ascii_uppercase, letters, strict=False))


def settings_for(item: Item) -> PromptSettings:
    template = Path(__file__).with_name("judge_commit.txt").read_text(encoding="utf-8")
    return PromptSettings(template, "chat", DIFF_CHARS, _SPARE_TOKENS + _TOKENS_FOR_A_MESSAGE * len(item.messages))


def prompt_for(rubric: Rubric, item: Item, letters: Mapping[str, str]) -> Prompt:
    texts = {"The author's real message": item.real} if rubric.kind == "preference" else {}
    texts |= {f"Message {shown}": item.messages[letter].text for shown, letter in letters.items()}
    blocks = [f"{title}:\n{indent(text[:_MESSAGE_CHARS] or '(empty)', '    ')}" for title, text in texts.items()]
    if rubric.kind == "preference":
        questions = f'{rubric.preference} Answer "{_TIE}" if neither is nearer.'
        form = f'{{"preferred": "A" or "B" or "{_TIE}"}}'
    else:
        questions = "For each message:\n" + "\n".join(
            f"{name}: {criterion.question}" + "".join(f"\n  {n} = {text}" for n, text in criterion.levels.items())
            for name, criterion in rubric.criteria.items()
        )
        scores = ", ".join(f'"{name}": DIGIT' for name in rubric.criteria)
        form = "{" + ", ".join(f'"{shown}": {{{scores}}}' for shown in letters) + "}"
    slots = {"instructions": rubric.instructions, "messages": "\n\n".join(blocks), "questions": questions, "form": form}
    return Prompt(lambda budget: slots | {"change": _fitted(item.diff, budget)})


def score_of(reply: str, shown: str, criterion: str) -> int | None:
    scores = _object_in(reply).get(shown)
    digit = str(scores.get(criterion)) if isinstance(scores, dict) else ""
    return int(digit) if digit.isascii() and digit.isdigit() and len(digit) == 1 else None


def choice_of(reply: str, letters: Mapping[str, str]) -> str | None:
    """The study's letter for the preferred message, or both letters for a tie."""
    choice = str(_object_in(reply).get("preferred")).strip()
    return "".join(sorted(letters.values())) if choice.lower() == _TIE else letters.get(choice.upper())


def _fitted(diff: str, budget: int) -> str:
    return diff if len(diff) <= budget else compact(parse(diff), budget)


def _object_in(reply: str) -> dict[str, Any]:
    """The JSON object in a reply, whatever words stand around it. Empty if there is none, or more than one."""
    try:
        found: dict[str, Any] = json.loads(reply[reply.index("{") : reply.rindex("}") + 1])
    except (ValueError, RecursionError):
        return {}
    return found
