"""A study: which commits are rated, and which letter hides each system's message."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase
from typing import Literal

from commitwright.changes.diff import parse, printable, render
from commitwright.errors import CommitwrightError
from commitwright.evaluation.documents import ONLY_IF_SET, as_dict
from commitwright.evaluation.predictions import REAL, Predicted, Predictions
from commitwright.evaluation.study.rubric import Rubric
from commitwright.store import fingerprint

MAX_ITEMS = 2000

_DEFAULT_ITEMS = 50
_HASH_CHARS = 12


@dataclass(frozen=True)
class Message:
    text: str
    systems: list[str]
    """All the systems that wrote this text, which is rated only once."""


@dataclass(frozen=True)
class Item:
    commit: str
    repo: str
    time: int
    diff: str
    messages: dict[str, Message]
    """By letter."""
    real: str = field(default="", metadata=ONLY_IF_SET)
    """The author's whole message, where the rubric shows it."""

    @property
    def id(self) -> str:
        return f"{self.repo}@{self.commit}"


@dataclass(frozen=True)
class Study:
    id: str
    """A hash of what raters see. It ties their files to this study, and says nothing of the systems."""
    corpus: str
    rubric: Rubric
    systems: list[str]
    items: dict[int, Item]
    messages_digest: str
    format: Literal[1] = 1

    def asks_preference(self, item: int) -> bool:
        return bool(self.rubric.preference) and len(self.items[item].messages) > 1


def design(run: Predictions, rubric: Rubric, systems: Sequence[str], count: int | None, seed: int) -> Study:
    """Without a `count`, a curation takes every commit and any other study takes 50, as the thesis does."""
    systems = _select_systems(run, rubric, systems)
    chosen = sorted(run.commits, key=lambda commit: fingerprint(seed, commit.id))
    chosen = chosen[: count or (None if rubric.curates else _DEFAULT_ITEMS)]
    if len(chosen) > MAX_ITEMS:
        raise CommitwrightError(f"{len(chosen)} commits are over a study's limit of {MAX_ITEMS}: take fewer with -n")
    items = {number: _item(commit, rubric, systems, seed) for number, commit in enumerate(chosen, 1)}
    seen = [(item.diff + item.real, [message.text for message in item.messages.values()]) for item in items.values()]
    return Study(
        fingerprint(as_dict(rubric), seen)[:_HASH_CHARS], run.corpus, rubric, systems, items, digest(chosen, systems)
    )


def digest(commits: Iterable[Predicted], systems: Sequence[str]) -> str:
    """A hash of the rated messages, to check whether a later run still has them."""
    return fingerprint(sorted((commit.id, list(map(commit.message_of, systems))) for commit in commits))[:_HASH_CHARS]


def _select_systems(run: Predictions, rubric: Rubric, systems: Sequence[str]) -> list[str]:
    if rubric.curates:
        if systems:
            raise CommitwrightError("a curation rates the real messages, so it takes no --systems")
        return [REAL]
    known = [*run.systems, REAL]
    if unknown := [name for name in systems if name not in known]:
        raise CommitwrightError(f"the run has no system '{unknown[0]}'; choose from {', '.join(known)}")
    chosen = list(dict.fromkeys(systems or run.systems))
    if rubric.kind == "preference" and (len(chosen) != 2 or REAL in chosen):
        raise CommitwrightError(
            f"a preference is between two systems: name two of {', '.join(run.systems)} with --systems"
        )
    if len(chosen) > len(ascii_uppercase):
        raise CommitwrightError(f"a study compares {len(ascii_uppercase)} systems at most: pick some with --systems")
    return chosen


def _item(commit: Predicted, rubric: Rubric, systems: Sequence[str], seed: int) -> Item:
    authors: dict[str, list[str]] = {}
    for system in systems:
        text = commit.whole_real if system == REAL and rubric.kind else commit.message_of(system)
        authors.setdefault(printable(text).strip(), []).append(system)
    # The order follows from the texts alone, so it cannot tell which system wrote which.
    order = sorted(authors, key=lambda text: fingerprint(seed, commit.id, text))
    messages = {letter: Message(text, authors[text]) for letter, text in zip(ascii_uppercase, order, strict=False)}
    real = printable(commit.whole_real) if rubric.kind == "preference" else ""
    return Item(commit.commit, commit.repo, commit.time, render(parse(commit.diff)), messages, real)
