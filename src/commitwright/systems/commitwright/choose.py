"""Ranks a small model's subjects together with the draft's, by the overlap each can expect with the real one."""

from collections import Counter

from commitwright.systems.case import Case
from commitwright.systems.commitwright.review import fault, shown_by
from commitwright.systems.draft import ranker
from commitwright.systems.draft.salience import tokens
from commitwright.systems.draft.view import Proposal, View


def choose(view: View, drawn: list[str], case: Case) -> list[Proposal]:
    salience, shown = ranker.salience_of(view), shown_by(case)
    agreed = Counter(token for subject in drawn for token in set(tokens(subject)))
    sound = [Proposal(subject, "sample") for subject in dict.fromkeys(drawn) if not fault(subject, case, shown)]

    def expected(proposal: Proposal) -> float:
        said = tokens(proposal.subject)
        return sum(salience.of_token(token) + agreed[token] / max(len(drawn), 1) / 2 for token in set(said)) / (
            len(said) + 7
        )

    return sorted([*sound, *ranker.proposals(view, salience)], key=expected, reverse=True)
