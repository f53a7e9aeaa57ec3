"""Ranks a small model's subjects together with the draft's, by the overlap each can expect with the real one."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Indel

from commitwright.systems.case import Case
from commitwright.systems.commitwright.doubts import Doubts, is_modest, weakenings
from commitwright.systems.commitwright.review import fault, shown_by
from commitwright.systems.draft import ranker
from commitwright.systems.draft.salience import tokens
from commitwright.systems.draft.view import Proposal, View

WEIGHTS = Path(__file__).with_name("weights.json")
SAMPLE = "sample"

Features = dict[str, float]

_SURE = 0.55
"""The agreement among the samples that a subject needs before it may say more than that something changed."""


def choose(view: View, drawn: Sequence[str], case: Case) -> list[Proposal]:
    """The draft's first choice competes with the samples, and its others follow."""
    drafts = ranker.rank(view)
    return [*ordered(candidates(view, drawn, case, drafts), json.loads(WEIGHTS.read_bytes())), *drafts[1:]]


def ordered(found: Mapping[Proposal, Features], weights: Mapping[str, float]) -> list[Proposal]:
    return sorted(found, key=lambda item: -sum(weights[name] * value for name, value in found[item].items()))


def candidates(
    view: View, drawn: Sequence[str], case: Case, drafts: Sequence[Proposal], *, wary: bool = True
) -> dict[Proposal, Features]:
    """The best draft, and the forms of the samples that raise no doubt. A doubtful sample still votes."""
    salience, shown, doubts = ranker.salience_of(view), shown_by(case), Doubts(view, drafts)
    voters = list(map(tokens, drawn)) or [[]]
    votes = Counter(token for voter in voters for token in set(voter))

    def features(proposal: Proposal) -> Features:
        said = tokens(proposal.subject)
        shares = {token: votes[token] / len(voters) for token in said}
        size = len(said) + ranker.USUAL_LENGTH
        return {
            "salience": sum(map(salience.of_token, shares)) / size,
            "votes": sum(shares.values()) / size,
            "salient votes": sum(salience.of_token(token) * share for token, share in shares.items()) / size,
            "agreement": fmean(Indel.normalized_similarity(said, voter) for voter in voters),
            "words": len(said) / size,
            "sampled": proposal.kind == SAMPLE,
        }

    found = {draft: features(draft) for draft in drafts[:1]}
    for line in dict.fromkeys(line for subject in drawn for line in weakenings(subject)):
        values = features(proposal := Proposal(line, SAMPLE))
        trusted = not wary or ((is_modest(line) or values["agreement"] >= _SURE) and not doubts.about(line))
        if trusted and not fault(line, case, shown):
            found[proposal] = values
    return found
