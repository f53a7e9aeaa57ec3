"""Subjects from the names that a change adds, removes, renames or works on."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

from commitwright.changes import facts
from commitwright.changes.diff import FileChange
from commitwright.changes.words import words
from commitwright.systems.draft.quoting import quotable
from commitwright.systems.draft.view import IDENTIFIER, Proposal, View, topic

_KEYWORDS = frozenset(
    """and any args as assert async await bool boolean break case catch class cls const continue def default dict elif
    else except export extends false finally for from function if import in instanceof int interface is let list new
    none not null number of or pass raise return self static str string the this throw true try type typeof undefined
    unknown var void while with yield redacted test expect describe value values result data item
    use get set""".split()  # noqa: SIM905
)
_CONDITION = re.compile(r"\s*(?:\} )?(?:else )?(?:if|elif|unless)\b")
_BEST = 4


def propose(view: View, salience: Callable[[str], float]) -> Iterator[Proposal]:
    """`salience` says how likely a text's words are to be in the real subject; only the best names are tried."""

    def best(names: list[str], limit: int = _BEST) -> list[str]:
        usable = [
            name for name in names[:150] if len(name) > 2 and name.lower() not in _KEYWORDS and quotable(view, name)
        ]
        return sorted(usable, key=salience, reverse=True)[:limit]

    code, source = view.code, view.having("source")
    prose = view.main.role in ("docs", "changelog")
    inner = [] if prose else best(list(view.places), 2)
    gained, lost = view.gained(_identifiers, view.core), view.lost(_identifiers, view.core)

    def placed(wording: str, name: str, link: str, kind: str) -> Iterator[Proposal]:
        """The bare subject, and the same with each place where the name really is edited."""
        text = wording.format(code(name))
        yield Proposal(text, kind)
        edited = (file for file in view.core if file.status == "modified" and _seen(name, [file], "+-"))
        areas = dict.fromkeys(topic(file.path) + " docs" * prose for file in edited)
        for place in [*(code(place) for place in inner if name in view.places[place]), *list(areas)[:2]]:
            if place.strip("`").lower() not in text.lower():
                yield Proposal(f"{text} {link} {place}", kind)

    defined, undefined = best(view.defined), best(view.lost(facts.definitions, source))
    for name in defined:
        yield from placed("add {}", name, "to", "definition added")
    for name in undefined:
        yield from placed("remove {}", name, "from", "definition removed")
    for verb, names in (("add", defined), ("remove", undefined)):
        if len(names) > 1:
            yield Proposal(f"{verb} {code(names[0])} and {code(names[1])}", "two definitions")
    keyed = [file for file in view.core if file.role not in ("docs", "changelog")]
    # In source, `name = value` is mostly a local variable, which is nothing that the change offers.
    find = partial(facts.keys, assignments=not source)
    for name in best([key for key in view.gained(find, keyed) if not _seen(key, view.core, "- ")], 3):
        yield from placed("add {}", name, "to", "key added")
        if any(f"{name}?:" in file.hunks and re.search(r"Options|Config", file.hunks) for file in source):
            yield Proposal(f"add {code(name)} option", "option added")
    for name in best([key for key in view.lost(find, keyed) if not _seen(key, view.core, "+ ")], 2):
        yield from placed("remove {}", name, "from", "key removed")
    for name in best(list(view.places), 2):
        yield Proposal(f"update {name} section" if view.main.role == "docs" else f"update {code(name)}", "place")

    grown, shrunk = view.edited_names
    if prose:
        for name in best(list(grown)):
            yield from placed("mention {}", name, "in", "name documented")
        return
    tested = {name for file in source for line in file.added if _CONDITION.match(line) for name in _identifiers([line])}
    for name in best([name for name in grown if name in tested], 3):
        yield from placed("check {}", name, "in", "name checked")
    used = best([name for name in gained if name in grown and name not in view.defined and _is_used(name, view.core)])
    for name in used:
        yield from placed("use {}", name, "in", "name used")
    for name in best([name for name in lost if name in shrunk and _is_used(name, view.core, "-")], 2):
        yield from placed("stop using {}", name, "in", "name dropped")
    touched = best(list(dict.fromkeys([*grown, *shrunk]))) if view.main.status == "modified" else []
    wording = "update {} handling" if source else "update {}"
    for name in touched:
        yield from placed(wording, name, "in", "name touched")
    for first, second in combinations(touched[:3], 2):
        if first.lower() != second.lower():
            yield Proposal(wording.format(f"{code(first)} and {code(second)}"), "two names")


def _identifiers(lines: list[str]) -> list[str]:
    return list(dict.fromkeys(IDENTIFIER.findall("\n".join(lines))))


def _seen(name: str, files: list[FileChange], signs: str) -> bool:
    return any(name in line for file in files for sign in signs for line in file.lines(sign))


def _is_used(name: str, files: list[FileChange], sign: str = "+") -> bool:
    """Whether it is called, or read by a name of several words, as opposed to being a word in a string."""
    text = "\n".join(line for file in files for line in file.lines(sign))
    compound = len(words(name)) > 1
    return (
        f"new {name}(" in text
        or (f"{name}(" in text and (compound or len(name) > 6))
        or (compound and f".{name}" in text)
    )
