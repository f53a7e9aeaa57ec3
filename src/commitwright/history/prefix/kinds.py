"""The candidates for a change's type or emoji."""

from collections.abc import Sequence

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.style import Style
from commitwright.conventions.synonyms import meaning
from commitwright.history.prefix.traits import PERCENT, Traits
from commitwright.history.prefix.votes import Ballot, Example, Weights, log_share, positions, scarcity
from commitwright.history.prefix.weights import Evidence, shipped

_RECENT_EXAMPLES = 90


def type_candidates(
    style: Style, change: Traits, by_rule: str, examples: Sequence[Example], weights: Weights
) -> dict[str, Evidence]:
    """Every type in the examples, and the one that rules give."""
    usual = _usual(style, change.usual)
    voters = positions([example.type] for example in examples)
    ballot = Ballot(weights)
    # What projects at large would have called the examples. A project that differs from them will again.
    recent = [example.traits.usual for example in examples[:_RECENT_EXAMPLES]]
    expected = _usual(style, [sum(column) / len(recent) for column in zip(*recent, strict=True)] or change.usual)
    return {
        kind: ballot.evidence(voters.get(kind, ()))
        | {
            "usual": usual.get(meaning(kind), 0),
            "log usual": log_share(usual.get(meaning(kind), 0)),
            "log expected": log_share(expected.get(meaning(kind), 0)),
            "by rule": kind == by_rule,
            "unseen": kind not in voters,
            "few examples": scarcity(examples),
        }
        for kind in dict.fromkeys([*voters, by_rule])
    }


def _usual(style: Style, percents: Sequence[float]) -> dict[str, float]:
    """By the `meaning` of what this convention calls each Angular type."""
    convention = CONVENTIONS[style.convention]
    found: dict[str, float] = {}
    for intent, percent in zip(shipped()["usual"]["types"], percents, strict=True):
        kind = meaning(convention.default_type(intent, ""))
        found[kind] = found.get(kind, 0) + percent / PERCENT
    return found
