"""Subjects from the names that a change adds, removes, renames or works on."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from commitwright.changes import facts
from commitwright.changes.diff import FileChange
from commitwright.changes.words import words
from commitwright.engine.draft.analysis import IDENTIFIER, ChangeAnalysis, Proposal, topic
from commitwright.engine.draft.quoting import quotable

_KEYWORDS = frozenset(
    """and any args as assert async await bool boolean break case catch class cls const continue def default dict elif
    else except export extends false finally for from function if import in instanceof int interface is let list new
    none not null number of or pass raise return self static str string the this throw true try type typeof undefined
    unknown var void while with yield redacted test expect describe value values result data item
    use get set""".split()  # noqa: SIM905
)
_CONDITION = re.compile(r"\s*(?:\} )?(?:else )?(?:if|elif|unless)\b")
_MAX_NAMES_SCORED = 150
_MIN_NAME_CHARS = 3
_MIN_SINGLE_WORD_CALL_CHARS = 7
# How many names are tried in each kind of subject.
_TOP_NAMES, _TOP_ADDED_KEYS, _TOP_CHECKED, _TOP_PAIRED, _TOP_REMOVED, _TOP_PLACES = 4, 3, 3, 3, 2, 2


def propose(analysis: ChangeAnalysis, salience: Callable[[str], float]) -> Iterator[Proposal]:
    """`salience` says how likely a text's words are to be in the real subject; only the best names are tried."""

    def best(names: list[str], limit: int = _TOP_NAMES) -> list[str]:
        usable = [
            name
            for name in names[:_MAX_NAMES_SCORED]
            if len(name) >= _MIN_NAME_CHARS and name.lower() not in _KEYWORDS and quotable(analysis, name)
        ]
        return sorted(usable, key=salience, reverse=True)[:limit]

    code, source, primary = analysis.format_name, analysis.with_role("source"), analysis.primary_files
    prose = analysis.main.role in ("docs", "changelog")
    inner = [] if prose else best(list(analysis.enclosing), _TOP_PLACES)
    added, removed = (analysis.only_added(_identifiers, primary), analysis.only_removed(_identifiers, primary))

    def with_places(wording: str, name: str, preposition: str, kind: str) -> Iterator[Proposal]:
        """The subject alone, then followed by each function or file in which the name is edited."""
        text = wording.format(code(name))
        yield Proposal(text, kind)
        edited = (file for file in primary if file.status == "modified" and _occurs(name, [file], "+-"))
        areas = dict.fromkeys(topic(file.path) + " docs" * prose for file in edited)
        for place in [
            *(code(place) for place in inner if name in analysis.enclosing[place]),
            *list(areas)[:_TOP_PLACES],
        ]:
            if place.strip("`").lower() not in text.lower():
                yield Proposal(f"{text} {preposition} {place}", kind)

    defined, undefined = best(analysis.new_definitions), best(analysis.only_removed(facts.definitions, source))
    for name in defined:
        yield from with_places("add {}", name, "to", "definition added")
    for name in undefined:
        yield from with_places("remove {}", name, "from", "definition removed")
    for verb, names in (("add", defined), ("remove", undefined)):
        if len(names) > 1:
            yield Proposal(f"{verb} {code(names[0])} and {code(names[1])}", "two definitions")
    keyed = [file for file in primary if file.role not in ("docs", "changelog")]
    # In source, `name = value` is mostly a local variable, which is not worth naming.
    find = partial(facts.keys, assignments=not source)
    added_keys = [key for key in analysis.only_added(find, keyed) if not _occurs(key, primary, "- ")]
    for name in best(added_keys, _TOP_ADDED_KEYS):
        yield from with_places("add {}", name, "to", "key added")
        if any(f"{name}?:" in file.hunks and re.search(r"Options|Config", file.hunks) for file in source):
            yield Proposal(f"add {code(name)} option", "option added")
    removed_keys = [key for key in analysis.only_removed(find, keyed) if not _occurs(key, primary, "+ ")]
    for name in best(removed_keys, _TOP_REMOVED):
        yield from with_places("remove {}", name, "from", "key removed")
    for name in best(list(analysis.enclosing), _TOP_PLACES):
        yield Proposal(
            f"update {name} section" if analysis.main.role == "docs" else f"update {code(name)}", "enclosing name"
        )

    grown, shrunk = analysis.edited_names
    if prose:
        for name in best(list(grown)):
            yield from with_places("mention {}", name, "in", "name documented")
        return
    tested = {name for file in source for line in file.added if _CONDITION.match(line) for name in _identifiers([line])}
    for name in best([name for name in grown if name in tested], _TOP_CHECKED):
        yield from with_places("check {}", name, "in", "name checked")
    used = best(
        [name for name in added if name in grown and name not in analysis.new_definitions and _is_used(name, primary)]
    )
    for name in used:
        yield from with_places("use {}", name, "in", "name used")
    for name in best([name for name in removed if name in shrunk and _is_used(name, primary, "-")], _TOP_REMOVED):
        yield from with_places("stop using {}", name, "in", "name dropped")
    touched = best(list(dict.fromkeys([*grown, *shrunk]))) if analysis.main.status == "modified" else []
    wording = "update {} handling" if source else "update {}"
    for name in touched:
        yield from with_places(wording, name, "in", "name touched")
    for first, second in combinations(touched[:_TOP_PAIRED], 2):
        if first.lower() != second.lower():
            yield Proposal(wording.format(f"{code(first)} and {code(second)}"), "two names")


def _identifiers(lines: list[str]) -> list[str]:
    return list(dict.fromkeys(IDENTIFIER.findall("\n".join(lines))))


def _occurs(name: str, files: list[FileChange], signs: str) -> bool:
    return any(name in line for file in files for sign in signs for line in file.lines(sign))


def _is_used(name: str, files: list[FileChange], sign: str = "+") -> bool:
    """Whether it is called, or read by a name of several words, as opposed to being a word in a string."""
    text = "\n".join(line for file in files for line in file.lines(sign))
    compound = len(words(name)) > 1
    return (
        f"new {name}(" in text
        or (f"{name}(" in text and (compound or len(name) >= _MIN_SINGLE_WORD_CALL_CHARS))
        or (compound and f".{name}" in text)
    )
