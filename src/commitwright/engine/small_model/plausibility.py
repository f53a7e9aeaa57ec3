"""Rejects a small model's subject if it claims something that the change does not show.

Subjects and changes are compared as sets of word stems. For example, "add retry limit" is accepted only if `retry` and
`limit` occur in what the change adds.
"""

import re
from collections import Counter
from collections.abc import Iterable, Set

from commitwright.changes.grounding import ungrounded
from commitwright.changes.secrets import MASK
from commitwright.changes.words import words
from commitwright.conventions.verbs import verb_of
from commitwright.engine.small_model.analysis import ChangeAnalysis
from commitwright.engine.small_model.salience import stem_of

_STOP_WORDS = """
a an the to in into for of on and or with from as at by via when if is are be it its that this than instead only all
not no more new missing unused unnecessary correctly properly before after during without
option flag config type test case doc docs documentation section example note page file function method error logic
usage description comment support version dependency dependencies name path check script
"""
_STOP_STEMS = frozenset(map(stem_of, _STOP_WORDS.split()))
_NEUTRAL_VERBS = ("update", "improve", "adjust", "correct", "clarify", "simplify", "refactor", "handle", "fix")
_ADDING_VERBS = ("add", "introduce", "implement", "support", "use", "document", "mention")
_REMOVING_VERBS = ("remove", "drop", "delete")
_CONTRADICTING_TYPES = {
    "fix": ("feat", "refactor", "test", "perf", "style"),
    "support": ("refactor", "test", "docs", "style"),
}
"""For a verb, the commit types with which it cannot be true."""
_PHRASE_START = re.compile(r" (?=(in|for|to|with|from|on|when|and|as|by|if|that|after|before|during|instead) )")
_NEGATION = re.compile(r"\b(?:not?|never|avoid|prevent|skip|ignore|without)\b|n't", re.I)
_UNFINISHED = re.compile(r"(?:\b(?:to|in|for|of|on|and|or|with|from|the|an?|when|if|is)|[,:(])$|^\W*\w+\W*$")
_MAX_REPEATABLE_WORD_CHARS = 3


def _stems(lines: Iterable[str]) -> Counter[str]:
    return Counter(stem_of((verb_of(word) or (word,))[0]) for word in words("\n".join(lines)))


def _content_stems(text: str) -> set[str]:
    return _stems([text]).keys() - _STOP_STEMS


def _edited_stems(analysis: ChangeAnalysis, names: Counter[str], sign: str, status: str) -> Counter[str]:
    """The stems on one side of the diff. In source files only identifiers count, as a comment may be about anything."""
    prose = (line for file in analysis.primary_files if file.role != "source" for line in file.lines(sign))
    return _stems([*names.elements(), *prose, *(file.path for file in analysis.change if file.status == status)])


def _stems_by_line(lines: Iterable[str]) -> list[Set[str]]:
    return [_stems([line]).keys() for line in lines]


class PlausibilityCheck:
    def __init__(self, analysis: ChangeAnalysis) -> None:
        files, titles = analysis.primary_files, analysis.test_titles
        added_names, removed_names = analysis.edited_names
        added = _edited_stems(analysis, added_names, "+", "added")
        removed = _edited_stems(analysis, removed_names, "-", "deleted")
        self._added, self._removed = (added - removed + _stems(titles)).keys(), (removed - added).keys()
        self._locations = _stems([*(file.path for file in files), analysis.main.path, *analysis.enclosing]).keys()
        self._edited = added.keys() | removed.keys() | self._added | self._locations
        self._added_lines = _stems_by_line([*titles, *(line for file in files for line in file.added)])
        self._statements = _stems_by_line(titles)
        self._evidence = analysis.evidence
        self._negated_statements = _stems_by_line(filter(_NEGATION.search, [*titles, *analysis.comments]))
        self._adds_tests = any(file.additions > file.deletions for file in analysis.with_role("test"))
        self._type, self._main_status = analysis.context.types[0], analysis.main.status

    def rejection(self, subject: str) -> str | None:
        """The reason to reject the subject, or None if it is plausible."""
        first, _, rest = subject.partition(" ")
        if (
            not rest
            or _UNFINISHED.search(subject)
            or subject.count("`") % 2
            or subject.count("(") != subject.count(")")
        ):
            return "it is not a complete phrase"
        if MASK in subject or ungrounded(subject, self._evidence):
            return "it names something that the change does not show"
        if subject.endswith(" handling"):
            return "it says only that something is handled"
        long_words = [word for word in re.findall(r"\w+", subject.lower()) if len(word) > _MAX_REPEATABLE_WORD_CHARS]
        if len(set(long_words)) < len(long_words):
            return "it repeats a word"
        stems = _stems([subject]).keys()
        content = _content_stems(rest)
        negated = content and any(content <= statement for statement in self._negated_statements)
        if negated and not _NEGATION.search(subject):
            return "a new test title or comment says the opposite"
        verb = (verb_of(first) or ("",))[0]
        if verb in (*_NEUTRAL_VERBS, *_ADDING_VERBS, *_REMOVING_VERBS):
            return self._object_rejection(verb, rest, stems)
        # The diff cannot confirm any other verb, so the author must have written it.
        stated = verb and any(_content_stems(subject) <= statement for statement in self._statements)
        return None if stated else "no new test title says so"

    def _object_rejection(self, verb: str, rest: str, stems: Set[str]) -> str | None:
        """Checks the words after the verb. In "add limit to upload", "limit" is the object and "to upload" a phrase."""
        claims_tests = verb == "add" and "test" in stems
        if self._type in _CONTRADICTING_TYPES.get(verb, ()) or (claims_tests and not self._adds_tests):
            return "its verb does not fit the type of the change"
        target, *phrases = (_content_stems(part) for part in _PHRASE_START.split(rest)[::2])
        neutral = verb in _NEUTRAL_VERBS
        expected = self._edited if neutral else self._added if verb in _ADDING_VERBS else self._removed
        # The name of a file or function that was merely edited does not count as added or removed.
        claimed = target - self._locations if self._main_status == "modified" else target
        if not target <= expected | self._locations or not (neutral or claimed & expected):
            return "its object is not added, removed or edited as its verb claims"
        if "instead" in stems:
            return "it may have the old and the new the wrong way round"
        for named in filter(None, (phrase - self._locations for phrase in phrases)):
            together = named | (target - self._locations)
            if not (named <= expected if neutral else any(together <= line for line in self._added_lines)):
                return "it connects things that the change does not connect"
        return None
