"""Subjects from what the author has already written: test titles, changelog lines, comments and headings."""

import re
from collections.abc import Iterator

from commitwright.changes import facts
from commitwright.conventions import angular
from commitwright.conventions.verbs import verb_of
from commitwright.engine.draft.analysis import ChangeAnalysis, Proposal

_MAX_TEXTS = 6
_MAX_COMMENTS = 18
_MAX_REMOVED_HEADINGS = 2
_MIN_WORDS, _MIN_TITLE_WORDS, _MAX_WORDS = 2, 3, 14
_MODAL = re.compile(
    r"(?:(?:it|we|so we|this) )?(?:should|must|needs? to|have to|will|can|correctly|properly|also) ", re.I
)
_NEGATION = re.compile(r"(?:(?:it|we) )?(?:(?:should|must|does|do|will) not|(?:should|does|do)n't|not|never) ", re.I)
_CLAUSE = re.compile(r",? (?:so|because|since|as|which|otherwise|but|e\.g|i\.e|to avoid|to prevent|to ensure)\b|, | \(")
_NOISE = re.compile(r"TODO|FIXME|https?:|REDACTED|eslint|@ts-|noqa|[{};=]|#\d", re.I)


def propose(analysis: ChangeAnalysis) -> Iterator[Proposal]:
    for title in analysis.test_titles[:_MAX_TEXTS]:
        title = re.sub(r"\s*\(?(?:issue )?(?:#|gh-|trac-)\d+\)?:?", "", title).strip()
        if _NOISE.search(title) or not title:
            continue
        imperative = as_imperative(title)
        if analysis.with_role("source"):
            yield from (
                _with_clause(imperative, "imperative test title")
                if imperative
                else _with_clause(title, "test title", _MIN_TITLE_WORDS)
            )
        else:
            yield Proposal(
                f"add test that it should {imperative.replace('do not', 'not')}"
                if imperative
                else f"add test for {title}",
                "test added",
            )
            yield Proposal(f"cover {title}" if not imperative else f'cover "{title}"', "test added")
    for comment in analysis.comments_on_existing_code[:_MAX_COMMENTS]:
        if (
            not _NOISE.search(comment)
            and (imperative := as_imperative(comment))
            and not imperative.startswith("return")
        ):
            yield from _with_clause(imperative, "comment")
    changelogs = analysis.with_role("changelog")
    entries = analysis.only_added(facts.list_items, changelogs)
    if len(changelogs) < len(analysis.change) and len(entries) <= _MAX_TEXTS:
        for entry in entries:
            text = header.subject if (header := angular.parse(entry)) else entry
            if not _NOISE.search(text):
                yield from _with_clause(as_imperative(text) or text, "changelog")
    if analysis.main.role == "docs":
        for heading in analysis.headings[:_MAX_TEXTS]:
            yield Proposal(f"add {heading} section", "heading added")
            yield Proposal(f"document {heading}", "heading added")
        for heading in (
            analysis.only_removed(facts.headings, analysis.with_role("docs"))[:_MAX_REMOVED_HEADINGS]
            if not analysis.headings
            else []
        ):
            yield Proposal(f"remove {heading} section", "heading removed")


def as_imperative(sentence: str) -> str | None:
    """The sentence in the imperative, if it can be put that way: "should not throw" gives "do not throw"."""
    lead, has_modal = "", sentence.lower().startswith(("should ", "must "))
    if negation := _NEGATION.match(sentence):
        lead, sentence = "do not ", sentence[negation.end() :]
    while modal := _MODAL.match(sentence):
        sentence = sentence[modal.end() :]
    first, _, rest = sentence.partition(" ")
    verb = verb_of(first)
    if not rest or not (verb or lead or has_modal) or first in ("be", "have", "work"):
        return None
    # "build fails" and "cached files are kept" open with a noun or an adjective that is spelled like a verb.
    if not (lead or has_modal) and re.match(
        r"(?:\w+ ){0,2}(?:is|are|was|should|must|can|will|has|have|does|works?)\b|(?:to|by|of)\b", rest
    ):
        return None
    return f"{lead}{verb[0] if verb else first} {rest}"


def _with_clause(text: str, kind: str, min_words: int = _MIN_WORDS) -> Iterator[Proposal]:
    """Proposes the whole text, and its first clause."""
    for subject in dict.fromkeys((text, _CLAUSE.split(text)[0])):
        if min_words <= len(subject.split()) <= _MAX_WORDS:
            yield Proposal(subject, kind)
