"""Collects the proposed subjects and sorts them by their predicted word overlap with the real subject."""

from functools import lru_cache

from commitwright.changes.grounding import ungrounded
from commitwright.changes.secrets import MASK
from commitwright.engine.draft import edits, files, names, precedents, prose, trees
from commitwright.engine.draft.analysis import ChangeAnalysis, Proposal
from commitwright.engine.draft.salience import Salience, tokens
from commitwright.engine.draft.trees import Features

KINDS = (
    *("files added", "files deleted", "files moved", "files named", "main file", "comments only", "enclosing name"),
    *("definition added", "definition removed", "two definitions", "key added", "key removed"),
    *("name documented", "name checked", "name used", "name dropped", "name touched", "two names", "option added"),
    *("imperative test title", "test title", "test added", "comment", "changelog", "heading added", "heading removed"),
    *("links", "typo", "wording", "renamed", "replaced", "own version", "version", "versions", "precedent"),
)
USUAL_LENGTH = 7
"""The number of words that the real subject is assumed to have."""
_MAX_PROPOSALS = 120
_KIND_FEATURES = tuple(f"kind: {kind}" for kind in KINDS)
_ONE_HOT = {kind: {name: name == f"kind: {kind}" for name in _KIND_FEATURES} for kind in KINDS}


def proposals(analysis: ChangeAnalysis, salience: Salience) -> list[Proposal]:
    found = list(edits.propose(analysis))
    if analysis.only_comments and analysis.main.status == "modified":
        found = [*(item for item in found if item.kind in ("typo", "links")), *files.propose_for_comments(analysis)]
    elif analysis.has_many_files:  # one name or one comment cannot stand for so many files
        found += [
            *files.propose_for_all(analysis),
            *(item for item in prose.propose(analysis) if item.kind == "changelog"),
        ]
    else:
        found += [*files.propose(analysis), *prose.propose(analysis), *precedents.propose(analysis)]
        found += names.propose(analysis, salience.of_text)
    distinct = {proposal.subject.lower(): proposal for proposal in reversed(found)}
    grounded = [
        item
        for item in reversed(distinct.values())
        if MASK not in item.subject and not ungrounded(item.subject, analysis.evidence)
    ]
    return grounded[:_MAX_PROPOSALS]


def features(proposal: Proposal, salience: Salience) -> Features:
    words = tokens(proposal.subject)
    probabilities = sorted(map(salience.of_token, set(words)), reverse=True) or [0.0]
    return {
        "expected_f1": 2 * sum(probabilities) / (len(words) + USUAL_LENGTH),
        "total_salience": sum(probabilities),
        "highest_salience": probabilities[0],
        "lowest_salience": probabilities[-1],
        "first_word_salience": salience.of_token(words[0]) if words else 0.0,
        "word_count": len(words),
        **salience.change_features,
        **_ONE_HOT[proposal.kind],
    }


def rank(analysis: ChangeAnalysis) -> list[Proposal]:
    salience = salience_of(analysis)
    return sorted(proposals(analysis, salience), key=lambda proposal: _score(proposal, salience), reverse=True)


def _score(proposal: Proposal, salience: Salience) -> float:
    """The trees predict how far the real overlap is from `expected_f1`."""
    values = features(proposal, salience)
    return values["expected_f1"] + trees.load()["subjects"].predict(values)


@lru_cache(maxsize=1)
def salience_of(analysis: ChangeAnalysis) -> Salience:
    return Salience(analysis, trees.load()["words"])
