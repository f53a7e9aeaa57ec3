"""Subjects from what the author has written about the change: a changelog entry, a test's title or a comment."""

import re
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from commitwright.changes import facts
from commitwright.changes.words import words
from commitwright.conventions import angular
from commitwright.engine.draft.definitions import definition
from commitwright.engine.draft.edits import COMMENT, Edit
from commitwright.engine.draft.outline import Outline, Subject, is_most, listed, paths, placed, topic
from commitwright.engine.draft.sentences import (
    as_fact,
    as_imperative,
    is_command,
    is_statement,
    keeps_restrictions,
    mentions_credential,
    shortenings,
    with_abbreviations,
)

_MAX_TEXTS = 12
_MAX_ENTRIES = 2
_MIN_WORDS, _MIN_SURE_WORDS = 3, 4
_REWORDED_SIMILARITY = 0.6
_FEW_TITLES = 5
_LATER_TITLE_PENALTY = 0.25
_STEM_CHARS = 5
_MAX_SHRINKING, _FEW_LINES = 3, 20
_ASSERTION = r"\s*(?:await )?(?:expect|assert|t\.(?:is|true|deepEqual))"
_LINES_FOR_A_TITLE, _LINES_FOR_A_COMMENT = 120, 60
"""The largest edits that one test's title, or one comment, is taken to describe."""
_TITLE = (
    r"\s*(?:QUnit\.)?(?:it|test)(?:\.(?!describe|step)\w+(?:\((?:[^()]|\([^()]*\))*\))?)*"
    r"""\(\s*(["'`])(.{4,150}?)\1"""
)
_TEST_FUNCTION = r"\s*(?:async )?(?:def|fn|func|(?:public )?void) +[tT]est"
_TICKET = r"\s*\((?:issue )?(?:#|gh-|trac-)\d.*?\)|\s*(?:issue )?(?:#|gh-|trac-)\d+:?"
_NOISE = r"TODO|FIXME|https?:|eslint|@ts-|noqa|[{};=]|%[sdijo#]|\$\w|\\"
_NOTE_TO_READER = (
    r"(?i)\b(?:this|these|here|above|below|in sync)\b|^(?:note|do not (?:do|remove|edit|change)|support:|find|get)"
)
_UNCHANGED = r"do not|allow|keep|leave|accept|preserve|ensure"
"""How a title opens if it follows the main case, and pins down what the change leaves alone."""
_COMMON = frozenset(words("the an to in for of on and or with from when if is are be it not do should as by that this"))


def changelog_entry(outline: Outline) -> Iterator[Subject]:
    """Beside documents or tests alone, an entry is about some earlier change."""
    if outline.area not in ("source", "settings") or not outline.edits:
        return
    edits = [edit for edit in outline.all_edits if edit.file.role == "changelog"]
    entries = _not_reworded(
        [entry for edit in edits for entry in _entries(edit)],
        [entry for edit in edits for entry in (*facts.list_items(edit.removed), *edit.old)],
    )
    for entry in entries if len(entries) <= _MAX_ENTRIES else []:
        text = re.sub(_TICKET, "", header.subject if (header := angular.parse(entry)) else entry)
        if passive := re.fullmatch(r"(?:The )?(.+) (?:is|are) (deprecate|remove)d", text):
            text = f"{passive[2]} {passive[1]}"
        command = as_imperative(text, past=True)
        if _is_quotable(text) and (command or is_statement(text)):
            # Any other statement may describe the problem, and not its solution.
            sure = len(entries) == 1 and bool(command or re.search(r"\b(?:now|no longer)\b", text))
            for form in shortenings(command or text, _MIN_WORDS - 1):
                yield Subject(form, sure and keeps_restrictions(form, command or text), _described(outline))


def _described(outline: Outline) -> frozenset[str]:
    """An author's sentence stands for all the edits to the main files, but not for a file that moved or is gone."""
    return paths(file for file in outline.main_files if file.status in ("added", "modified"))


def _is_quotable(text: str) -> bool:
    return not (re.search(_NOISE, text) or mentions_credential(text))


def _entries(edit: Edit) -> list[str]:
    """A changeset or news fragment is a file with one entry, which has no bullet."""
    if edit.file.status == "added" and re.search(r"(?:changeset|\.d|fragments)/", edit.file.path):
        text = " ".join("\n".join(edit.new).rpartition("---")[2].split()).lstrip("-* ")
        return with_abbreviations(facts.list_items, [f"- {text}"])
    return with_abbreviations(facts.list_items, edit.added)


def tested_behaviour(outline: Outline) -> Iterator[Subject]:
    """The title of a new test that comes with a change to the source, if the two have words in common."""
    added = sum(len(edit.new) for edit in outline.edits)
    # Beside code that is mostly removed, a new test pins down what stays.
    if outline.area != "source" or not outline.edits or outline.size > _MAX_SHRINKING * added + _FEW_LINES:
        return
    titles = _new_titles(outline)
    helpers = _new_functions(outline)
    of_helpers = {title for edit in outline.all_edits if helpers for title in _titles_of_tests_calling(helpers, edit)}
    edited = _stems(line for edit in outline.edits for line in (*edit.added, *edit.removed, edit.place, edit.file.path))
    sentences = [(as_imperative(title), title) for title in titles]
    sentences = [(text or _ensuring(title), title) for text, title in sentences]

    def fit(number: int) -> float:
        """Authors write the main case first, and then the cases that must not change."""
        stems = _stems([sentences[number][1]])
        return len(stems & edited) / (len(stems) + 1) - _LATER_TITLE_PENALTY * number

    for number in sorted(range(min(len(sentences), _FEW_TITLES)), key=fit, reverse=True):
        sentence, title = sentences[number]
        shared = len(_stems([title]) & edited)
        if not (sentence and shared) or title in of_helpers or (number and re.match(_UNCHANGED, sentence)):
            continue
        if shared == 1 and (number or len(titles) > _FEW_TITLES or outline.size > _LINES_FOR_A_TITLE):
            continue
        central = number == 0 and shared > 1 and len(titles) <= _FEW_TITLES and outline.size <= _LINES_FOR_A_TITLE
        for form in shortenings(sentence, _MIN_WORDS):
            sure = central and len(form.split()) >= _MIN_SURE_WORDS and keeps_restrictions(form, sentence)
            yield Subject(form, sure, _described(outline))


def _new_functions(outline: Outline) -> set[str]:
    old, new = (
        {found.name for edit in outline.edits for found in map(definition, getattr(edit, side)) if found}
        for side in ("old", "new")
    )
    return new - old


def _titles_of_tests_calling(functions: set[str], edit: Edit) -> Iterator[str]:
    """Such a test describes one detail of a new function, and not what the change is for."""
    titles: list[str] = []
    for line in edit.added if edit.file.role == "test" else []:
        if re.match(_TITLE, line):
            titles = _titles([line])
        elif functions.intersection(re.findall(r"(\w+)\(", line)):
            yield from titles


def _ensuring(title: str) -> str:
    has_subject = is_statement(title) and not re.match(r"should |with |when |if ", title)
    return f"ensure {fact}" if has_subject and (fact := as_fact(title)) else ""


def tests_alone(outline: Outline) -> Iterator[Subject]:
    if outline.area != "test" or outline.form == "prose":
        return
    titles, edits = _new_titles(outline), outline.edits
    added, removed = (sum(len(getattr(edit, side)) for edit in edits) for side in ("new", "old"))
    old, new = (
        [edit for edit in edits for line in getattr(edit, side) if _opens_test(line)] for side in ("old", "new")
    )
    if len(new) > len(old) and added > 2 * removed:
        sure = outline.focused and not old and is_most(sum(edit.size for edit in set(new)), outline.size)
        if len(titles) == len(new) == 1:
            if is_statement(titles[0]) and (fact := as_fact(titles[0])):
                yield Subject(f"check that {fact}", sure)
            yield Subject(f'add "{titles[0]}" test', sure)
        topics = list(dict.fromkeys(topic(edit.file) for edit in new))
        yield Subject(f"add test{'s' * (len(new) - len(old) > 1)} for {listed(topics)}", sure and len(topics) == 1)
    elif len(old) > len(new) and removed > _MAX_SHRINKING * added:
        gone, sure = _titles(line for edit in old for line in edit.old), outline.focused and not new
        if len(gone) == len(old) == 1:
            yield Subject(f'remove "{gone[0]}" test', sure)
        topics = list(dict.fromkeys(topic(edit.file) for edit in old))
        what = "a test" if (count := len(old) - len(new)) == 1 else f"{count} tests"
        yield from placed(f"remove {what}", f" for {listed(topics)}", sure and len(topics) <= _MAX_ENTRIES)
    elif len(old) == len(new) > 0 and len(old) + len(new) == outline.size:
        skips = [sum(".skip" in line for edit in edits for line in getattr(edit, side)) for side in ("old", "new")]
        if skips[0] != skips[1]:
            what = "a test" if len(new) == 1 else f"{len(new)} tests"
            yield Subject(
                f"{'skip' if skips[1] > skips[0] else 'enable'} {what}{outline.where(edits)}", outline.focused
            )
    elif outline.main_files[0].path.endswith(".snap") and all(file.path.endswith(".snap") for file in outline.written):
        yield Subject("update snapshots", True, paths(outline.written))
    elif not removed and all(re.match(_ASSERTION, edit.new[0]) for edit in edits) and outline.where(edits):
        yield Subject(f"add assertions{outline.where(edits, 'to')}", outline.focused)


def new_comment(outline: Outline) -> Iterator[Subject]:
    """A comment in the imperative on new lines. It is never sure, since it may be an order to the reader.

    That of a new function describes the function, not the change.
    """
    if outline.form == "prose" or outline.size > _LINES_FOR_A_COMMENT:
        return
    old = [sentence for edit in outline.all_edits if edit.form != "prose" for sentence in facts.comments(edit.removed)]
    for edit in sorted(outline.edits, key=lambda edit: -edit.size):
        if edit.file.status != "modified" or not edit.new or any(map(_opens_function, [*edit.new, *edit.below[:1]])):
            continue
        if any(line.lstrip().startswith(('"""', "/**", "///")) for line in edit.added):
            continue
        # A comment that starts above the edit is an old one.
        if edit.above and COMMENT.match(edit.above[-1]) and COMMENT.match(edit.added[0]):
            continue
        comments = with_abbreviations(facts.comments, edit.added)
        if any(map(mentions_credential, comments)):
            continue
        for comment in _not_reworded(comments[:1], old):
            sentence = as_imperative(comment) if is_command(comment) and _is_quotable(comment) else ""
            if sentence and not re.search(_NOTE_TO_READER, sentence):
                yield from map(Subject, shortenings(sentence.partition(" (")[0], _MIN_WORDS))


def _opens_function(line: str) -> bool:
    return (found := definition(line)) is not None and found.kind != "constant"


def _opens_test(line: str) -> bool:
    return bool(re.match(_TITLE, line) or re.match(_TEST_FUNCTION, line))


def _titles(lines: Iterable[str]) -> list[str]:
    found = (re.sub(_TICKET, "", title[2]).strip(" .") for line in lines if (title := re.match(_TITLE, line)))
    return [title for title in dict.fromkeys(found) if title and _is_quotable(title)]


def _new_titles(outline: Outline) -> list[str]:
    """A title that takes the place of another belongs to an old test, however different the two are."""
    edits = [edit for edit in outline.all_edits if edit.file.role == "test" and "fixture" not in edit.file.path]
    new = [title for edit in edits for title in _titles(edit.added)[sum(map(_opens_test, edit.removed)) :]]
    return _not_reworded(new, _titles(line for edit in edits for line in edit.removed))


def _not_reworded(new: list[str], old: list[str]) -> list[str]:
    earlier = [words(text) for text in old[: _MAX_TEXTS * _MAX_TEXTS]]
    starts = [other for other in earlier if len(other) >= _MIN_WORDS]
    return [
        text
        for text in new[:_MAX_TEXTS]
        if all(SequenceMatcher(None, words(text), other).ratio() < _REWORDED_SIMILARITY for other in earlier)
        and not any(words(text)[: len(start)] == start for start in starts)
    ]


def _stems(lines: Iterable[str]) -> set[str]:
    return {word.removesuffix("s")[:_STEM_CHARS] for word in words("\n".join(lines)) if word not in _COMMON}
