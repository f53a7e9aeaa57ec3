"""A project's way of writing first lines, learned from its recent ones."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from commitwright.conventions import CONVENTIONS, angular, verb_object
from commitwright.conventions.header import Header
from commitwright.conventions.synonyms import synonym
from commitwright.conventions.tickets import Placement, take_ticket
from commitwright.conventions.verbs import Tense, verb_of

RECENT = 200
"""How many subjects detection looks at."""

_HALF_LIFE = 12
_ALSO_ANGULAR = ("revert", "release", "types", "deps", "bump", "dx", "wip", "workflow", "feature", "hotfix")
_FIRST_COMMIT = re.compile(r"(?:init(?:ial)?|first)(?: (?:commit|import|version))?\.?", re.IGNORECASE)

Value = TypeVar("Value", bound=Hashable)


@dataclass(frozen=True)
class Style:
    convention: str = "angular"
    types: tuple[str, ...] = angular.TYPES
    """The types allowed; any, if empty."""
    scopes: tuple[str, ...] = ()
    """The scopes allowed; any, if empty."""
    scope_use: Literal["optional", "required", "forbidden"] = "optional"
    max_length: int = 72
    capitalised: bool = False
    full_stop: bool = False
    tense: Tense = "imperative"
    backticks: bool = False
    ticket: Placement | None = None
    # Only a linter's rules set the fields below.
    type_synonyms: bool = False
    """Whether a type such as `feat` stands for the listed one that means the same, such as `New`."""
    lower_scope: bool = False
    breaking_mark: bool = True
    strict_case: Literal["", "first", "all"] = ""
    """The words of a subject that must obey `capitalised` even if they are names."""

    def parse(self, line: str) -> Header | None:
        line = take_ticket(line)[0]
        return self._with_listed_type(line) or CONVENTIONS[self.convention].parse(line)

    def listed_type(self, kind: str) -> str | None:
        if kind in self.types:
            return kind
        return synonym(kind, self.types) if self.type_synonyms else None

    def _with_listed_type(self, line: str) -> Header | None:
        header = angular.parse_any_type(line) if self.convention == "angular" else None
        kind = header and self.listed_type(header.type)
        return replace(header, type=kind) if header and kind else None

    def follows(self, line: str) -> bool:
        """Stricter than `parse`, by which an Angular line would pass as a component's or as a plain sentence."""
        header, family = self.parse(line), _family(take_ticket(line)[0])
        if header and self.convention == "component":
            return header.type not in ("feat", "fix", "chore")  # `docs` and `build` are components too
        return header is not None and (family == self.convention or header.type in self.types)

    def subject_of(self, line: str) -> str:
        """Without prefix or ticket, even if the line is from the time of another convention."""
        line = take_ticket(line)[0]
        header = self._with_listed_type(line) or next((header for _, header in _prefixed(line)), None)
        return header.subject if header else line


def detect(subjects: Sequence[str], **fixed: Any) -> Style:
    """Takes people's subjects, newest first. `fixed` holds the fields that settings decide."""
    taken = [take_ticket(subject) for subject in subjects[:RECENT] if not _FIRST_COMMIT.fullmatch(subject)]
    lines = [line for line, _ in taken]
    name = fixed.get("convention") or _vote(map(_family, lines), "angular")
    if name == "free" and "convention" not in fixed and len(lines) >= 10:
        name = "verb-object" if sum(map(bool, map(verb_object.parse, lines))) >= 0.85 * len(lines) else name
    style = Style(name, CONVENTIONS[name].TYPES)
    if fixed.get("type_synonyms"):
        style = replace(style, types=fixed["types"], type_synonyms=True)
    own = [line for line in lines if style.follows(line) or _family(line) == name]
    texts = [style.subject_of(line) for line in own]
    if name == "angular":
        seen = Counter(header.type for header in map(angular.parse, lines) if header)
        extra = (kind for kind, count in seen.items() if count > 1 or kind in _ALSO_ANGULAR)
        style = replace(style, types=tuple(dict.fromkeys((*angular.TYPES, *(extra if own else ())))))
    verbs = [verb for text in texts if (verb := verb_of(text.partition(" ")[0]))]
    placements = [placement for _, placement in taken if placement]
    lengths = sorted(map(len, own))
    style = replace(
        style,
        max_length=min(max(72, lengths[len(lengths) * 19 // 20] if lengths else 0), 100),
        capitalised=_vote((text[0].isupper() for text in texts if text[0].isalpha()), name != "angular"),
        full_stop=_vote((text.endswith(".") for text in texts), False),
        tense=_vote((tense for _, tense in verbs), "imperative"),
        backticks=10 * sum("`" in text for text in texts) > len(texts),
        ticket=_vote(placements, None) if 4 * sum(bool(found) for _, found in taken[:40]) >= len(taken[:40]) else None,
    )
    return replace(style, **fixed)


def _family(line: str) -> str:
    for name, header in _prefixed(line):
        if name != "angular" or header.scope or header.type in (*angular.TYPES, *_ALSO_ANGULAR):
            return name
    return "free"


def _prefixed(line: str) -> Iterator[tuple[str, Header]]:
    """Its readings by the conventions that put a prefix before the subject."""
    for name, convention in CONVENTIONS.items():
        if name not in ("verb-object", "free") and (header := convention.parse(line)):
            yield name, header


def _vote(values: Iterable[Value], default: Value) -> Value:
    """The commonest value, the newest counting most, so that a project that changed its ways is soon followed."""
    votes: dict[Value, float] = {}
    for age, value in enumerate(values):
        votes[value] = votes.get(value, 0) + 0.5 ** (age / _HALF_LIFE) + 0.02
    return max(votes, key=votes.__getitem__, default=default)
