"""Ranks a small model's subjects together with the draft's, by their predicted word overlap with the real one."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from statistics import fmean

from rapidfuzz.distance import Indel

from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.secrets import MASK
from commitwright.engine.draft import ranker
from commitwright.engine.draft.analysis import ChangeAnalysis, Proposal
from commitwright.engine.draft.salience import tokens
from commitwright.engine.inputs import Inputs
from commitwright.engine.small_model.plausibility import PlausibilityCheck, is_generic, with_weaker_forms

WEIGHTS = Path(__file__).with_name("weights.json")
SAMPLE = "sample"

Features = dict[str, float]

_MIN_AGREEMENT = 0.55
"""A sample needs this mean similarity to all samples, unless it is generic, as "update the parser" is."""


def choose(analysis: ChangeAnalysis, samples: Sequence[str], inputs: Inputs) -> list[Proposal]:
    """Sorts the samples together with the best draft. The other drafts follow in their own order."""
    drafts = ranker.rank(analysis)
    return [*ordered(candidates(analysis, samples, inputs, drafts), json.loads(WEIGHTS.read_bytes())), *drafts[1:]]


def ordered(found: Mapping[Proposal, Features], weights: Mapping[str, float]) -> list[Proposal]:
    return sorted(found, key=lambda item: -sum(weights[name] * value for name, value in found[item].items()))


def candidates(
    analysis: ChangeAnalysis,
    samples: Sequence[str],
    inputs: Inputs,
    drafts: Sequence[Proposal],
    *,
    check_plausibility: bool = True,
) -> dict[Proposal, Features]:
    """The best draft, and each plausible sample or weaker form of one. Rejected samples still count in the votes."""
    salience, shown, check = (
        ranker.salience_of(analysis),
        evidence(inputs.change, inputs.options.branch, inputs.options.hint),
        PlausibilityCheck(analysis, drafts),
    )
    voters = list(map(tokens, samples)) or [[]]
    votes = Counter(token for voter in voters for token in set(voter))

    def features(proposal: Proposal) -> Features:
        words = tokens(proposal.subject)
        shares = {token: votes[token] / len(voters) for token in words}
        size = len(words) + ranker.USUAL_LENGTH
        return {
            "salience": sum(map(salience.of_token, shares)) / size,
            "votes": sum(shares.values()) / size,
            "salient votes": sum(salience.of_token(token) * share for token, share in shares.items()) / size,
            "agreement": fmean(Indel.normalized_similarity(words, voter) for voter in voters),
            "words": len(words) / size,
            "sampled": proposal.kind == SAMPLE,
        }

    found = {draft: features(draft) for draft in drafts[:1]}
    for line in dict.fromkeys(line for subject in samples for line in with_weaker_forms(subject)):
        values = features(proposal := Proposal(line, SAMPLE))
        plausible = not check_plausibility or (
            (is_generic(line) or values["agreement"] >= _MIN_AGREEMENT) and not check.rejection(line)
        )
        if plausible and MASK not in line and not ungrounded(line, shown):
            found[proposal] = values
    return found
