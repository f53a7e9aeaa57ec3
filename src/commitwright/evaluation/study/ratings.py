"""One rater's ratings, and their validation, which is the same for JSON and CSV."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from pydantic import AwareDatetime

from commitwright.evaluation.study.design import Study
from commitwright.store import fingerprint

MAX_QUOTED_CHARS = 40
"""How much of a value from a rater's file an error repeats."""

MAX_NAME_CHARS = 200

_HASH_CHARS = 16
_INTEGER = re.compile(r"([-+]?\d{1,9})(?:[.,]0{1,2}|(?:[.,]0+)?[eE]\+?0+)?")
_YES, _NO = ("x", "1", "y", "yes", "true", "✓", "✔"), ("", "0", "n", "no", "false", "-")


@dataclass(frozen=True)
class Row:
    """What a rater gave one message. The values may have any type until `check` has seen them."""

    item: Any
    message: str
    scores: dict[str, Any]
    preferred: Any = False


@dataclass(frozen=True)
class Ratings:
    """One rater's rows. Those stored in a study's folder have been checked."""

    format: Literal[1]
    study: str
    rater: str
    ratings: list[Row]
    arbiter: bool = False

    @property
    def digest(self) -> str:
        """A hash of the answers, without the rater's name."""
        return fingerprint([(row.item, row.message, row.scores, row.preferred) for row in self.ratings])[:_HASH_CHARS]

    def is_part_of(self, other: "Ratings") -> bool:
        """Whether the other has each of these answers, as a rater's finished file has those of an unfinished one."""
        mine, theirs = marks_of(self.ratings), marks_of(other.ratings)
        return mine.scores.items() <= theirs.scores.items() and mine.choices.items() <= theirs.choices.items()


@dataclass(frozen=True)
class SavedRatings(Ratings):
    """The file that the page saves. The two extra keys are optional."""

    saved: AwareDatetime | None = None
    browser: str = ""
    """A random id that the browser keeps for the rater's name."""


@dataclass(frozen=True)
class Marks:
    scores: dict[tuple[int, str, str], int]
    """By item, letter and criterion."""
    choices: dict[int, str]
    """The preferred letter of each item, or both letters for a tie."""


@dataclass(frozen=True)
class CheckResult:
    rows: list[Row]
    errors: list[str]
    gaps: list[str]


def name_key(name: str) -> str:
    """The same for one name in any case, however a keyboard composes its accents, and with any invisible marks."""
    visible = "".join(char for char in name if unicodedata.category(char) != "Cf")
    return unicodedata.normalize("NFC", visible).casefold()


def marks_of(rows: Sequence[Row]) -> Marks:
    scores = {(row.item, row.message, name): score for row in rows for name, score in row.scores.items()}
    choices: dict[int, str] = {}
    for row in (row for row in rows if row.preferred):
        choices[row.item] = choices.get(row.item, "") + row.message
    return Marks(scores, choices)


def item_numbers(study: Study, rows: Sequence[Row]) -> list[int]:
    """The study's items that these unchecked rows are about."""
    named = {_integer(row.item) for row in rows}
    return [number for number in study.items if number in named]


def check(study: Study, rows: Sequence[Row], expected: Collection[int]) -> CheckResult:
    """The rows with plain values, what is wrong with them, and what the `expected` items still lack."""
    errors: list[str] = []
    given: dict[tuple[int, str], Row] = {}
    counts: Counter[tuple[int, str]] = Counter()
    for row in rows:
        number, letter = _integer(row.item), row.message.strip().upper()
        if number is None or number not in study.items:
            errors.append(f"item {_quoted(row.item)}: there is no such item; they run from 1 to {len(study.items)}")
        elif letter not in (letters := study.items[number].messages):
            errors.append(f"item {number}: there is no message {_quoted(row.message)}, only {', '.join(letters)}")
        else:
            counts[number, letter] += 1
            given[number, letter] = Row(number, letter, row.scores, row.preferred)
    errors += [f"item {item}, message {letter}: rated {n} times" for (item, letter), n in counts.items() if n > 1]
    clean = [_cleaned(study, given[key], errors) for key in sorted(given)]
    picks = Counter(row.item for row in clean if row.preferred)
    if study.rubric.kind != "preference":  # there, a tie is marked on both
        errors += [f"item {item}: {n} messages are preferred; mark one" for item, n in picks.items() if n > 1]
    gaps = [gap for number in expected for gap in _gaps(study, number, given, number in picks)]
    return CheckResult([row for row in clean if row.scores or row.preferred], errors, gaps)


def _cleaned(study: Study, row: Row, errors: list[str]) -> Row:
    place, scores = f"item {row.item}, message {row.message}", {}
    errors += [f"{place}: the rubric has no {_quoted(name)}" for name in row.scores.keys() - study.rubric.criteria]
    for name, criterion in study.rubric.criteria.items():
        if (score := _integer(row.scores.get(name))) in criterion.levels:
            scores[name] = score
        elif _text(row.scores.get(name)):
            scale = f"a whole number from {criterion.lowest} to {criterion.highest}"
            errors.append(f"{place}: {name} is {_quoted(row.scores[name])}, not {scale}")
    number = _integer(row.preferred)
    mark = _text(row.preferred if number is None else number).lower()
    marked = mark in (*_YES, row.message.lower())
    if not marked and mark not in _NO:
        errors.append(
            f"{place}: preferred is {_quoted(row.preferred)}; put x beside one message, and leave the rest empty"
        )
    return Row(row.item, row.message, scores, marked and study.asks_preference(row.item))


def _gaps(study: Study, number: int, given: dict[tuple[int, str], Row], picked: bool) -> list[str]:
    criteria, lacking = list(study.rubric.criteria), {}
    for letter in study.items[number].messages:
        scores = given[number, letter].scores if (number, letter) in given else {}
        lacking[letter] = [name for name in criteria if not _text(scores.get(name))]
    if criteria and not picked and all(names == criteria for names in lacking.values()):
        return [f"item {number}: not rated"]
    gaps = [f"item {number}, message {letter}: no {', '.join(names)}" for letter, names in lacking.items() if names]
    return gaps + [f"item {number}: no message is preferred"] * (study.asks_preference(number) and not picked)


def _text(value: Any) -> str:
    return "" if value is None else str(value).strip()


def _integer(value: Any) -> int | None:
    """A spreadsheet may save 3 as 3.0, 3,00 or 3.00E+00."""
    found = _INTEGER.fullmatch(_text(value))
    return int(found[1]) if found else None


def _quoted(value: Any) -> str:
    return repr(_text(value)[:MAX_QUOTED_CHARS])
