"""Gathers the extractors' proposals and orders them by the overlap each can expect with the real subject."""

from functools import lru_cache

from commitwright.changes.grounding import ungrounded
from commitwright.changes.secrets import MASK
from commitwright.systems.draft import edits, files, names, precedents, prose, trees
from commitwright.systems.draft.salience import Salience, tokens
from commitwright.systems.draft.view import Proposal, View

KINDS = (
    *("files added", "files deleted", "files moved", "files named", "main file", "comments only", "place"),
    *("definition added", "definition removed", "two definitions", "key added", "key removed"),
    *("name documented", "name checked", "name used", "name dropped", "name touched", "two names", "option added"),
    *("test as order", "test title", "test added", "comment", "changelog", "heading added", "heading removed"),
    *("links", "typo", "wording", "renamed", "replaced", "own version", "version", "versions", "precedent"),
)
USUAL_LENGTH = 7
_MOST = 120


def proposals(view: View, salience: Salience) -> list[Proposal]:
    found = list(edits.propose(view))
    if view.only_comments and view.main.status == "modified":
        found = [*(item for item in found if item.kind in ("typo", "links")), *files.propose_for_comments(view)]
    elif view.sweeping:  # one name or one comment cannot stand for so many files
        found += [*files.propose_for_all(view), *(item for item in prose.propose(view) if item.kind == "changelog")]
    else:
        found += [*files.propose(view), *prose.propose(view), *precedents.propose(view)]
        found += names.propose(view, salience.of_text)
    shown = view.evidence
    distinct = {proposal.subject.lower(): proposal for proposal in reversed(found)}
    sound = [
        item for item in reversed(distinct.values()) if MASK not in item.subject and not ungrounded(item.subject, shown)
    ]
    return sound[:_MOST]


def features(proposal: Proposal, salience: Salience) -> list[float]:
    said = tokens(proposal.subject)
    chances = sorted(map(salience.of_token, set(said)), reverse=True) or [0.0]
    return [
        2 * sum(chances) / (len(said) + USUAL_LENGTH),
        sum(chances),
        chances[0],
        chances[-1],
        salience.of_token(said[0]) if said else 0.0,
        len(said),
        *salience.change,
        *(proposal.kind == kind for kind in KINDS),
    ]


def rank(view: View) -> list[Proposal]:
    salience = salience_of(view)
    return sorted(proposals(view, salience), key=lambda proposal: expected(proposal, salience), reverse=True)


def expected(proposal: Proposal, salience: Salience) -> float:
    values = features(proposal, salience)
    return values[0] + trees.total(trees.forests()["subjects"], values)


@lru_cache(maxsize=1)
def salience_of(view: View) -> Salience:
    return Salience(view, trees.forests()["words"])
