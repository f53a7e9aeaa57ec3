"""How strongly paths, names and history suggest that two groups of hunks belong to one commit."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, fields

from commitwright.changes.facts import definitions
from commitwright.changes.words import words
from commitwright.splitting.hunks import Hunk

History = Mapping[str, Set[int]]
"""For each path, the earlier commits that changed it."""

HISTORY_COMMITS = 500
_MAX_FILES_OF_A_COMMIT = 15
"""A larger commit says little about which of its files belong together."""
_MAX_CHARS = 4000
_COMPOUND_NAME = re.compile(r"\b(?=[\w-]{0,40}?(?:[a-z][A-Z]|[A-Za-z][_-][A-Za-z]))[A-Za-z_][\w-]{4,}")
_COMMON_WORDS = frozenset(
    words(
        """the and for not are with that this from when will can use should has have you its but all any one new
        import export return const let var function def func class self true false none null nil undefined else
        async await type string int void static public private pub mut err error value test tests expect assert
        describe equal src lib packages index main mod init spec docs doc http https com www github get set name"""
    )
)
_MIN_WORD_CHARS = 3
_ACCOMPANYING_ROLES = {"test", "changelog", "generated"}

_WEIGHTS = {
    "files": 1.0,
    "names": 2.0,
    "words": 1.0,
    "dependency": 1.0,
    "stems": 1.0,
    "mention": 0.8,
    "history": 0.8,
    "folder": 0.2,
    "accompanies": 0.3,
    "lock": 2.0,
}
"""Chosen by trial on the tuning cases of benchmarks/split.py."""


@dataclass(frozen=True)
class Profile:
    """What a group of hunks is compared by. Every field is a set, so that two groups' profiles can be joined."""

    files: frozenset[str]
    roles: frozenset[str]
    folders: frozenset[str]
    stems: frozenset[str]
    """The words in the files' own names."""
    names: frozenset[str]
    """Compound identifiers that the edits bring in or take out."""
    defined: frozenset[str]
    """Those of the names whose definition is among the edits."""
    introduced: frozenset[str]
    """All that is newly defined, in lower case."""
    words: frozenset[str]
    commits: frozenset[int]

    def __or__(self, other: "Profile") -> "Profile":
        return Profile(*(getattr(self, field.name) | getattr(other, field.name) for field in fields(self)))


def history_of(commits: Iterable[Sequence[str]]) -> History:
    found = defaultdict(set)
    for number, paths in enumerate(commits):
        if len(paths) <= _MAX_FILES_OF_A_COMMIT:
            for path in paths:
                found[path].add(number)
    return dict(found)


def profile_of(hunk: Hunk, history: History) -> Profile:
    file = hunk.file
    added, removed = ("\n".join(hunk.edits(sign))[:_MAX_CHARS] for sign in "+-")
    folder, _, name = file.path.rpartition("/")
    names = set(_COMPOUND_NAME.findall(added)) ^ set(_COMPOUND_NAME.findall(removed))
    new, old = (set(definitions(side.split("\n"))) for side in (added, removed))
    return Profile(
        files=frozenset({file.path}),
        roles=frozenset({file.role}),
        folders=frozenset({folder}),
        stems=_telling(name.lstrip(".").partition(".")[0]) or _telling(folder.rpartition("/")[2]),
        names=frozenset(names),
        defined=frozenset((new ^ old) & names),
        introduced=frozenset(name.lower() for name in new - old),
        words=_telling(f"{added}\n{removed}"),
        commits=frozenset(history.get(file.old_path, ())),
    )


def affinity(one: Profile, other: Profile) -> float:
    return sum(_WEIGHTS[name] * value for name, value in _evidence(one, other).items())


def _evidence(one: Profile, other: Profile) -> dict[str, float]:
    """Each kind is from 0 to 1. A shared file counts once, and not again through its name, folder and history."""
    shares_file = not one.files.isdisjoint(other.files)
    return {
        "files": _overlap(one.files, other.files) ** 2,
        "names": _cosine(one.names, other.names),
        "words": _cosine(one.words, other.words),
        "dependency": max(_uses(one, other), _uses(other, one)),
        "stems": 0 if shares_file else _overlap(one.stems, other.stems),
        "mention": 0 if shares_file else max(_share(one.stems, other.words), _share(other.stems, one.words)),
        "history": 0 if shares_file else _overlap(one.commits, other.commits, doubt=1),
        "folder": 0 if shares_file else _overlap(one.folders, other.folders),
        "accompanies": _accompanies(one, other) or _accompanies(other, one),
        "lock": _locks(one, other) or _locks(other, one),
    }


def _accompanies(one: Profile, other: Profile) -> bool:
    return "source" in other.roles and "source" not in one.roles and not one.roles.isdisjoint(_ACCOMPANYING_ROLES)


def _uses(one: Profile, other: Profile) -> float:
    """How much of a manifest's edits the other's code names, as when it imports a new dependency."""
    return _share(one.words, other.words) if one.roles <= {"build", "lock"} and "source" in other.roles else 0


def _locks(one: Profile, other: Profile) -> bool:
    return one.roles <= {"lock", "generated"} and "build" in other.roles


def _telling(text: str) -> frozenset[str]:
    return frozenset(word for word in words(text) if len(word) >= _MIN_WORD_CHARS) - _COMMON_WORDS


def _cosine(one: Set[object], other: Set[object]) -> float:
    return len(one & other) / math.sqrt(len(one) * len(other)) if one and other else 0


def _overlap(one: Set[object], other: Set[object], doubt: int = 0) -> float:
    return len(one & other) / (min(len(one), len(other)) + doubt) if one and other else 0


def _share(part: Set[object], whole: Set[object]) -> float:
    return len(part & whole) / len(part) if part else 0
