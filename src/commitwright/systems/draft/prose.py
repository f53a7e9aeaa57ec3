"""Subjects from what the author has already written: test titles, changelog lines, comments and headings."""

import re
from collections.abc import Iterator

from commitwright.changes import facts
from commitwright.conventions import angular
from commitwright.conventions.verbs import verb_of
from commitwright.systems.draft.view import Proposal, View

_EACH = 6
_MODAL = re.compile(
    r"(?:(?:it|we|so we|this) )?(?:should|must|needs? to|have to|will|can|correctly|properly|also) ", re.I
)
_NEGATION = re.compile(r"(?:(?:it|we) )?(?:(?:should|must|does|do|will) not|(?:should|does|do)n't|not|never) ", re.I)
_CLAUSE = re.compile(r",? (?:so|because|since|as|which|otherwise|but|e\.g|i\.e|to avoid|to prevent|to ensure)\b|, | \(")
_NOISE = re.compile(r"TODO|FIXME|https?:|REDACTED|eslint|@ts-|noqa|[{};=]|#\d", re.I)


def propose(view: View) -> Iterator[Proposal]:
    for title in view.titles[:_EACH]:
        title = re.sub(r"\s*\(?(?:issue )?(?:#|gh-|trac-)\d+\)?:?", "", title).strip()
        if _NOISE.search(title) or not title:
            continue
        order = instruction(title)
        if view.having("source"):
            yield from _with_clause(order, "test as order") if order else _with_clause(title, "test title", 3)
        else:
            yield Proposal(
                f"add test that it should {order.replace('do not', 'not')}" if order else f"add test for {title}",
                "test added",
            )
            yield Proposal(f"cover {title}" if not order else f'cover "{title}"', "test added")
    for comment in view.remarks[: 3 * _EACH]:
        if not _NOISE.search(comment) and (order := instruction(comment)) and not order.startswith("return"):
            yield from _with_clause(order, "comment")
    changelogs = view.having("changelog")
    entries = view.gained(facts.list_items, changelogs)
    if len(changelogs) < len(view.change) and len(entries) <= _EACH:
        for entry in entries:
            text = header.subject if (header := angular.parse(entry)) else entry
            if not _NOISE.search(text):
                yield from _with_clause(instruction(text) or text, "changelog")
    if view.main.role == "docs":
        for heading in view.headings[:_EACH]:
            yield Proposal(f"add {heading} section", "heading added")
            yield Proposal(f"document {heading}", "heading added")
        for heading in view.lost(facts.headings, view.having("docs"))[:2] if not view.headings else []:
            yield Proposal(f"remove {heading} section", "heading removed")


def instruction(sentence: str) -> str | None:
    """The sentence as an order, if it reads as one: "should not throw" gives "do not throw"."""
    lead, ordered = "", sentence.lower().startswith(("should ", "must "))
    if negation := _NEGATION.match(sentence):
        lead, sentence = "do not ", sentence[negation.end() :]
    while modal := _MODAL.match(sentence):
        sentence = sentence[modal.end() :]
    first, _, rest = sentence.partition(" ")
    verb = verb_of(first)
    if not rest or not (verb or lead or ordered) or first in ("be", "have", "work"):
        return None
    # "build fails" and "cached files are kept" open with a noun or an adjective that is spelled like a verb.
    if not (lead or ordered) and re.match(
        r"(?:\w+ ){0,2}(?:is|are|was|should|must|can|will|has|have|does|works?)\b|(?:to|by|of)\b", rest
    ):
        return None
    return f"{lead}{verb[0] if verb else first} {rest}"


def _with_clause(text: str, kind: str, fewest_words: int = 2) -> Iterator[Proposal]:
    """The text, and its first clause."""
    for subject in dict.fromkeys((text, _CLAUSE.split(text)[0])):
        if fewest_words <= len(subject.split()) <= 14:
            yield Proposal(subject, kind)
