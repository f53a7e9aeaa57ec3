"""Signs that a small model's subject says something that its change does not."""

import re
from collections import Counter
from collections.abc import Iterable, Set

from commitwright.changes.words import words
from commitwright.conventions.verbs import verb_of
from commitwright.systems.draft.salience import stem_of
from commitwright.systems.draft.view import Proposal, View

_PLAIN_WORDS = """
a an the to in into for of on and or with from as at by via when if is are be it its that this than instead only all
not no more new missing unused unnecessary correctly properly before after during without
option flag config type test case doc docs documentation section example note page file function method error logic
handling usage description comment support version dependency dependencies name path check script
"""
_PLAIN = frozenset(map(stem_of, _PLAIN_WORDS.split()))
_NEUTRAL = ("update", "improve", "adjust", "correct", "clarify", "simplify", "refactor", "handle", "fix")
_ADDING = ("add", "introduce", "implement", "support", "use", "document", "mention")
_REMOVING = ("remove", "drop", "delete")
_NEVER_IN = {"fix": ("feat", "refactor", "test", "perf", "style"), "support": ("refactor", "test", "docs", "style")}
"""The types that contradict a verb."""
_JOINT = re.compile(r" (?=(in|for|to|with|from|on|when|and|as|by|if|that|after|before|during|instead) )")
_NEGATION = re.compile(r"\b(?:not?|never|avoid|prevent|skip|ignore|without)\b|n't", re.I)
_NO_THING = re.compile(r"(?:not|and|un[a-z]+|missing|new|redundant|deprecated) ")
_EMPTY = re.compile(r"(?:\b(?:to|in|for|of|on|and|or|with|from|the|an?|when|if|is)|[,:(])$|^\W*\w+\W*$")
_CLAIMS = {"typo": ("typo",), "link": ("links",), "renam": ("renamed", "replaced", "files moved")}
"""Stems that need a fact which an extractor finds, with the kinds of proposal that state it."""


def _stems(lines: Iterable[str]) -> Counter[str]:
    return Counter(stem_of((verb_of(word) or (word,))[0]) for word in words("\n".join(lines)))


def _telling(text: str) -> set[str]:
    return _stems([text]).keys() - _PLAIN


def weakenings(subject: str) -> list[str]:
    """The subject, and those that claim less: without its trailing phrases, or with "update" for its verb."""
    heads = (subject[: joint.start()] for joint in reversed(list(_JOINT.finditer(subject))))
    shorter = [subject, *(head for head in heads if " " in head)]
    if not verb_of(subject.partition(" ")[0]):
        return shorter
    objects = (
        line.partition(" ")[2] for line in shorter if all(joint in ("in", "for") for joint in _JOINT.findall(line))
    )
    return [*shorter, *(f"update {thing}" for thing in objects if not _NO_THING.match(thing))]


def is_modest(subject: str) -> bool:
    """Whether it says only that something changed."""
    return subject.lower().startswith(("update ", "improve ")) and " to " not in subject


class Doubts:
    def __init__(self, view: View, proposals: Iterable[Proposal]) -> None:
        def side(status: str, names: Counter[str], sign: str) -> Counter[str]:
            """Of code only the names count, since a comment may speak of anything."""
            prose = (line for file in view.core if file.role != "source" for line in file.lines(sign))
            return _stems([*names.elements(), *prose, *(file.path for file in view.change if file.status == status)])

        added, removed = side("added", view.edited_names[0], "+"), side("deleted", view.edited_names[1], "-")
        self._gained, self._lost = (added - removed + _stems(view.titles)).keys(), (removed - added).keys()
        self._places = _stems([*(file.path for file in view.core), view.main.path, *view.places]).keys()
        self._touched = added.keys() | removed.keys() | self._gained | self._places
        self._lines = [_stems([line]).keys() for line in (*view.titles, *(x for file in view.core for x in file.added))]
        self._told = [_stems([line]).keys() for line in (*view.titles, *view.remarks)]
        self._denied = [_stems([line]).keys() for line in (*view.titles, *view.comments) if _NEGATION.search(line)]
        self._kinds = {proposal.kind for proposal in proposals}
        self._adds_tests = any(file.additions > file.deletions for file in view.having("test"))
        self._type, self._status = view.context.types[0], view.main.status

    def about(self, subject: str) -> str | None:
        first, _, rest = subject.partition(" ")
        if not rest or _EMPTY.search(subject) or subject.count("`") % 2 or subject.count("(") != subject.count(")"):
            return "it is no whole phrase"
        long = [token for token in re.findall(r"\w+", subject.lower()) if len(token) > 3]
        if len(set(long)) < len(long):
            return "it repeats itself"
        said = _stems([subject])
        for stem, kinds in _CLAIMS.items():
            if stem in said and stem not in self._gained and not self._kinds.intersection(kinds):
                return "it claims a kind of edit that is not there"
        verb = (verb_of(first) or ("",))[0]
        denied = _telling(rest) and any(_telling(rest) <= line for line in self._denied)
        if denied and not (is_modest(subject) or _NEGATION.search(subject)):
            return "the change says the opposite"
        if verb not in (*_NEUTRAL, *_ADDING, *_REMOVING):
            told = verb and any(_telling(subject) <= line for line in self._told)
            return None if told else "no new test title or comment says so"
        return self._about_object(
            verb, *(_telling(part) - _CLAIMS.keys() for part in _JOINT.split(rest)[::2]), said=said
        )

    def _about_object(self, verb: str, thing: Set[str], *phrases: Set[str], said: Counter[str]) -> str | None:
        if self._type in _NEVER_IN.get(verb, ()) or (verb == "add" and "test" in said and not self._adds_tests):
            return "the change is of another kind"
        side = self._gained if verb in _ADDING else self._lost if verb in _REMOVING else self._touched
        # A file's own name is no news, unless the file itself came or went.
        news = thing - self._places if self._status == "modified" else thing
        if not thing <= side | self._places or (verb not in _NEUTRAL and not news & side):
            return "its object is not on the side that its verb implies"
        if "instead" in said:
            return "it may have the old and the new the wrong way round"
        for phrase in phrases:
            named = phrase - self._places
            if named and not (
                named <= side
                if verb in _NEUTRAL
                else any(named | (thing - self._places) <= line for line in self._lines)
            ):
                return "it joins things that the change does not"
        return None
