"""A project's way of writing first lines, learned from its recent ones."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.emoji import Emoji, Position, take_emoji
from commitwright.conventions.header import Header
from commitwright.conventions.synonyms import synonym
from commitwright.conventions.tickets import Placement, take_ticket
from commitwright.conventions.verbs import Tense, verb_of
from commitwright.patterns import lazy_regex

RECENT = 200
"""How many subjects detection looks at."""

_DEFAULT_CONVENTION = "angular"
_PLAIN_CONVENTION = "free"
_HALF_LIFE = 12  # in commits
_MIN_VOTE = 0.02
_USUAL_MAX_LENGTH, _HIGHEST_MAX_LENGTH = 72, 100
_LENGTH_PERCENTILE = 95
_BACKTICK_PERCENT = 10
_RECENT_FOR_TICKETS, _TICKET_PERCENT = 40, 25
_RECENT_FOR_CASE, _MINORITY_PERCENT = 40, 12
_FIRST_COMMIT = lazy_regex(r"(?:init(?:ial)?|first)(?: (?:commit|import|version))?\.?", re.IGNORECASE)

Value = TypeVar("Value", bound=Hashable)


@dataclass(frozen=True)
class Style:
    convention: str = _DEFAULT_CONVENTION
    types: tuple[str, ...] = CONVENTIONS[_DEFAULT_CONVENTION].TYPES
    """The types allowed; any, if empty."""
    scopes: tuple[str, ...] = ()
    """The scopes allowed; any, if empty."""
    scope_use: Literal["optional", "required", "forbidden"] = "optional"
    max_length: int = _USUAL_MAX_LENGTH
    capitalised: bool = False
    full_stop: bool = False
    tense: Tense = "imperative"
    backticks: bool = False
    ticket: Placement | None = None
    mixed_case: bool = False
    """Whether subjects often start in either case, so that a model's choice is left alone."""
    prescribed: bool = False
    """Whether settings name the convention. One that is only detected is a habit, from which a model may depart."""
    some_prefixed: bool = False
    """Whether many recent lines have a prefix, although most have none."""
    emoji_position: Position | None = None
    emojis: tuple[tuple[str, str], ...] = ()
    """The emoji that usually accompanies each `kind_of` change."""
    body_width: int = 0
    """Where a body's lines end; 0 if that is not known yet."""
    # Only a linter's rules set the fields below.
    type_synonyms: bool = False
    """Whether a type such as `feat` stands for the listed one that means the same, such as `New`."""
    lower_scope: bool = False
    breaking_mark: bool = True
    strict_case: Literal["", "first", "all"] = ""
    """The words of a subject that must obey `capitalised` even if they are names."""

    def parse(self, line: str) -> Header | None:
        line = take_ticket(line)[0]
        header = self._with_listed_type(line)
        if header and not (self.emoji_position and take_emoji(line)[1]):
            return header
        line, emoji = take_emoji(line) if self.emoji_position else (line, None)
        header = CONVENTIONS[self.convention].parse(line)
        return replace(header, emoji=emoji.symbol) if header and emoji else header

    def kind_of(self, header: Header) -> str:
        """The type, or the subject's verb where the prefix does not say what kind of change it is."""
        convention = CONVENTIONS[self.convention]
        if convention.HAS_PREFIX and not convention.TYPE_IS_AREA:
            return header.type
        verb = verb_of(header.subject.partition(" ")[0])
        return verb[0] if verb else ""

    def listed_type(self, kind: str) -> str | None:
        if kind in self.types:
            return kind
        return synonym(kind, self.types) if self.type_synonyms else None

    def allows_type(self, kind: str) -> bool:
        """Unless the project lists its own types, those of release tools are allowed too."""
        convention = CONVENTIONS[self.convention]
        is_unrestricted = set(self.types) >= set(convention.TYPES) and not self.type_synonyms
        return not self.types or kind in self.types or (is_unrestricted and kind in convention.TOOL_TYPES)

    def is_example(self, line: str) -> bool:
        """Whether a model may imitate this earlier line."""
        header = self.parse(line) if self.follows(line) else None
        return self.some_prefixed or bool(header and self.allows_type(header.type))

    def _with_listed_type(self, line: str) -> Header | None:
        header = CONVENTIONS[self.convention].parse_any_type(line)
        kind = header and self.listed_type(header.type)
        if not (header and kind):
            return None
        return header if kind == header.type else replace(header, type=kind)

    def follows(self, line: str) -> bool:
        """Stricter than `parse`, by which an Angular line would pass as a component's or as a plain sentence."""
        header, convention = self.parse(line), CONVENTIONS[self.convention]
        if header is None or convention.is_foreign(header):
            return False
        if convention.TYPE_IS_AREA or header.type in self.types:
            return True
        return _convention_of(take_ticket(line)[0]) == self.convention

    def subject_of(self, line: str) -> str:
        """Without prefix or ticket, even if the line is from the time of another convention."""
        line = take_ticket(line)[0]
        line = take_emoji(line)[0] if self.emoji_position else line
        header = self._with_listed_type(line) or next((header for _, header in _prefixed(line)), None)
        return header.subject if header else line


def detect(subjects: Sequence[str], **fixed: Any) -> Style:
    """Takes people's subjects, newest first. `fixed` holds the fields that settings decide."""
    taken = [take_ticket(subject) for subject in subjects[:RECENT] if not _FIRST_COMMIT.fullmatch(subject)]
    lines = [line for line, _ in taken]
    emojis = [take_emoji(line) for line in lines]
    # A linter's own types may have the emoji in them.
    listed = not all(kind.isascii() and ":" not in kind for kind in fixed.get("types", ()))
    position = None if listed else _vote((emoji and emoji.position for _, emoji in emojis), None)
    lines = [line for line, _ in emojis] if position else lines
    name = fixed.get("convention") or _prevailing_convention(lines)
    convention = CONVENTIONS[name]
    style = Style(name, convention.TYPES)
    if fixed.get("type_synonyms"):
        style = replace(style, types=fixed["types"], type_synonyms=True)
    conforming = [line for line in lines if style.follows(line) or _convention_of(line) == name]
    texts = [style.subject_of(line) for line in conforming]
    verbs = [verb for text in texts if (verb := verb_of(text.partition(" ")[0]))]
    style = replace(
        style,
        types=convention.types_in(lines) if conforming else convention.TYPES,
        max_length=_max_length(conforming),
        capitalised=_vote((text[0].isupper() for text in texts if text[0].isalpha()), convention.CAPITALISED),
        mixed_case="capitalised" not in fixed and _is_mixed([text[0].isupper() for text in texts if text[0].isalpha()]),
        prescribed="convention" in fixed,
        some_prefixed=not (convention.HAS_PREFIX or "convention" in fixed)
        and _is_mixed([_convention_of(line) == _DEFAULT_CONVENTION for line in lines]),
        full_stop=_vote((text.endswith(".") for text in texts), False),
        tense=_vote((tense for _, tense in verbs), "imperative"),
        backticks=100 * sum("`" in text for text in texts) > _BACKTICK_PERCENT * len(texts),
        ticket=_ticket_placement([placement for _, placement in taken]),
        emoji_position=position,
        emojis=_emojis_by_kind(emojis, style) if position else (),
    )
    return replace(style, **fixed)


def _prevailing_convention(lines: Sequence[str]) -> str:
    name = _vote(map(_convention_of, lines), _DEFAULT_CONVENTION)
    if CONVENTIONS[name].HAS_PREFIX:
        return name
    return next((other for other, convention in CONVENTIONS.items() if convention.describes(lines)), name)


def _convention_of(line: str) -> str:
    """Judges by the prefix alone."""
    matches = (name for name, header in _prefixed(line) if CONVENTIONS[name].is_distinctive(header))
    return next(matches, _PLAIN_CONVENTION)


def _prefixed(line: str) -> Iterator[tuple[str, Header]]:
    """The line as parsed by each convention that has a prefix."""
    for name, convention in CONVENTIONS.items():
        if convention.HAS_PREFIX and (header := convention.parse(line)):
            yield name, header


def _emojis_by_kind(lines: Sequence[tuple[str, Emoji | None]], style: Style) -> tuple[tuple[str, str], ...]:
    used: dict[str, list[str]] = {}
    for line, emoji in lines:
        header = style.parse(line) if CONVENTIONS[style.convention].HAS_PREFIX else Header("", "", line)
        if emoji and header:
            used.setdefault(style.kind_of(header), []).append(emoji.symbol)
    return tuple((kind, _vote(symbols, "")) for kind, symbols in used.items())


def _is_mixed(values: Sequence[bool]) -> bool:
    recent = values[:_RECENT_FOR_CASE]
    return 100 * min(recent.count(True), recent.count(False)) > _MINORITY_PERCENT * len(recent)


def _max_length(lines: Sequence[str]) -> int:
    lengths = sorted(map(len, lines))
    observed = lengths[len(lengths) * _LENGTH_PERCENTILE // 100] if lengths else 0
    return min(max(_USUAL_MAX_LENGTH, observed), _HIGHEST_MAX_LENGTH)


def _ticket_placement(placements: Sequence[Placement | None]) -> Placement | None:
    """None unless enough of the recent lines have a ticket."""
    recent = placements[:_RECENT_FOR_TICKETS]
    if 100 * sum(map(bool, recent)) < _TICKET_PERCENT * len(recent):
        return None
    return _vote(filter(None, placements), None)


def _vote(values: Iterable[Value], default: Value) -> Value:
    """The commonest value, the newest counting most, so that a project that changed its style is soon followed."""
    votes: dict[Value, float] = {}
    for age, value in enumerate(values):
        votes[value] = votes.get(value, 0) + 0.5 ** (age / _HALF_LIFE) + _MIN_VOTE
    return max(votes, key=votes.__getitem__, default=default)
