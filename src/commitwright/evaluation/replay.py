"""Replays commits: each is described from its own ancestors, as it would have been on the day it was written."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from commitwright.changes.diff import Change
from commitwright.changes.grounding import evidence
from commitwright.engine.prompter import Prompter
from commitwright.evaluation.corpora.commit import Commit
from commitwright.evaluation.cost import Written, written_by
from commitwright.evaluation.metrics.statistics import Outcome, measure
from commitwright.evaluation.systems.base import System
from commitwright.evaluation.systems.lookup import HistoryLookup

Contender = tuple[System, Prompter | None]


@dataclass(frozen=True)
class Replayed:
    commit: Commit
    change: Change
    lookup: HistoryLookup
    written: Mapping[str, Written]
    """By the name of the system."""

    def measure(self, system: str, wordnet: Any) -> dict[str, float]:
        message, convention = self.written[system].message, self.lookup.convention()
        outcome = Outcome(message, self.commit.message, convention, evidence(self.change), body=self.commit.body)
        return measure(outcome, wordnet)


def replay(
    commits: Iterable[tuple[Commit, Change, HistoryLookup]], systems: Mapping[str, Contender]
) -> Iterator[Replayed]:
    for commit, change, lookup in commits:
        written = {
            name: written_by(system, system.gather(change, lookup), prompter)
            for name, (system, prompter) in systems.items()
        }
        yield Replayed(commit, change, lookup, written)
