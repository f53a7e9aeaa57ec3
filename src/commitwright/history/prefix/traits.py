"""What the index keeps about a commit in order to predict the prefixes of later ones."""

from collections import Counter
from typing import NamedTuple

from commitwright.changes.diff import Change
from commitwright.changes.intent import main_file
from commitwright.changes.words import words
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.tickets import take_ticket
from commitwright.history.features import features
from commitwright.history.prefix.derivations import derivations_of, parts_of, tokens
from commitwright.history.prefix.weights import usual_types

_MAX_FOCUS, _MAX_WORDS = 8, 30
PERCENT = 100


class Traits(NamedTuple):
    author: str
    files: list[str]
    """The paths of `focus_of` the change."""
    places: list[str]
    """Those files, their folders at every depth, and the words in their names."""
    shape: list[str]
    words: list[str]
    """The commonest words in the patches of those files."""
    usual: list[int]
    """`usual_types`, in percent."""
    derivations: list[str]
    """Those that give the commit's scope or component."""
    names_a_path: bool
    """Whether its scope or component is made of words from its paths."""


def traits_of(change: Change, excerpt: Change, author: str, subject: str = "") -> Traits:
    found = features(change, "", excerpt)
    focus = focus_of(excerpt)
    files = [file.path for file in focus]
    area = _area_in(subject)
    return Traits(
        author.partition(" <")[0],
        files,
        sorted({place for path in files for place in _places(path)}),
        sorted(name[1:] for name in found if name[0] == "s"),
        [word for word, _ in Counter(words("\n".join(file.hunks for file in focus))).most_common(_MAX_WORDS)],
        [round(PERCENT * probability) for probability in usual_types(found).values()],
        derivations_of(area, parts_of(files)) if area else [],
        any(is_named(area, tokens(file.path)) for file in excerpt),
    )


def focus_of(excerpt: Change) -> Change:
    """The files that a change is about, most edited first. Tests and docs only accompany a change to the source."""
    main = main_file(excerpt)
    by_hand = [file for file in excerpt if not file.by_tool and file.role != "changelog"]
    files = [file for file in excerpt if file.role == "source"] or by_hand or [main]
    return tuple(sorted(files, key=lambda file: -file.additions - file.deletions)[:_MAX_FOCUS])


def is_named(label: str, known: set[str]) -> bool:
    wanted = tokens(label)
    return bool(wanted) and wanted <= known


def _places(path: str) -> list[str]:
    *folders, name = path.split("/")
    ancestors = ("/".join(folders[: depth + 1]) + "/" for depth in range(len(folders)))
    return [f"={path}", f"in {'/'.join(folders)}", *ancestors, *tokens(name)]


def _area_in(subject: str) -> str:
    """The scope or the component. The index outlives a change of convention, so each is tried."""
    line = take_ticket(subject)[0]
    for convention in CONVENTIONS.values():
        header = convention.parse(line) if convention.HAS_PREFIX else None
        if header and (header.scope or convention.TYPE_IS_AREA):
            return header.scope or header.type
    return ""
