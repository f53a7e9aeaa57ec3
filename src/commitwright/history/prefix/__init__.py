"""Predicts a change's prefix from the earlier commits of one repository. See docs/prefix.md."""

from collections.abc import Callable, Container, Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import PurePosixPath

from commitwright.changes.diff import Change
from commitwright.changes.intent import intent_of, main_file, only_new_code
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.style import Style
from commitwright.history.context import Context
from commitwright.history.prefix.derivations import tokens
from commitwright.history.prefix.kinds import type_candidates
from commitwright.history.prefix.scopes import scope_candidates
from commitwright.history.prefix.traits import Traits, is_named
from commitwright.history.prefix.votes import Example, resemblances
from commitwright.history.prefix.weights import ranked

_MAX_PREDICTIONS = 3
_FEWEST_EXAMPLES = 5  # or else a first commit would lend its type to the next few
_NEWEST_EXAMPLES, _OLDER_ON_SAME_FILES = 250, 30


def label_of(style: Style, subject: str) -> Header | None:
    header = style.parse(subject) if style.follows(subject) else None
    return header if header and header.type and (not style.types or header.type in style.types) else None


def examples_in(
    style: Style,
    subjects: Mapping[int, str],
    same_files: Container[int],
    read_traits: Callable[[list[int]], Mapping[int, Traits]],
) -> list[Example]:
    """The newest commits that have a prefix, and some older ones on the same files. `subjects` is newest first."""
    convention = CONVENTIONS[style.convention]
    label = cache(lambda line: label_of(style, line))
    chosen: dict[int, tuple[int, Header]] = {}
    for age, (row, subject) in enumerate(subjects.items()):
        if len(chosen) == _NEWEST_EXAMPLES + _OLDER_ON_SAME_FILES:
            break
        if age < _NEWEST_EXAMPLES or row in same_files:
            # Parsing is slow, and lines that differ only after their last colon have the same prefix.
            prefix, colon, _ = subject.rpartition(": ")
            if header := label(f"{prefix}: x" if colon else subject):
                chosen[row] = age, header
    traits = read_traits(list(chosen))
    return [
        Example(*(("", header.type) if convention.TYPE_IS_AREA else (header.type, header.scope)), age, traits[row])
        for row, (age, header) in chosen.items()
        if row in traits
    ]


def with_labels(
    context: Context, change: Change, excerpt: Change, traits: Traits, examples: Sequence[Example]
) -> Context:
    """Adds the types and scopes that the style allows: the likeliest by the examples, then those that rules give."""
    style = context.style
    convention = CONVENTIONS[style.convention]
    main = main_file(change).path
    area = PurePosixPath(main).stem
    by_rule = convention.default_type(intent_of(change), area)
    types: list[str] = []
    scopes: list[str] = []
    if examples:
        weights = resemblances(traits, examples)
        if convention.TYPE_IS_AREA:
            types = [name for name in ranked("scope", scope_candidates(excerpt, examples, weights, "")) if name]
        else:
            types = ranked("type", type_candidates(style, traits, by_rule, examples, weights))
            if types[0] == "docs" and only_new_code(excerpt):
                types[0] = by_rule
            if any(example.scope for example in examples):
                scopes = ranked("scope", scope_candidates(excerpt, examples, weights, types[0]))
            if len(examples) < _FEWEST_EXAMPLES:
                types.insert(0, by_rule)
    types += [by_rule, *style.types]
    if style.types:
        types = list(filter(None, map(style.listed_type, types)))
    return replace(context, types=_first(types) or (by_rule,), scopes=_allowed_scopes(style, scopes, main, examples))


def _allowed_scopes(style: Style, likely: Sequence[str], main: str, examples: Sequence[Example]) -> tuple[str, ...]:
    """Only a linter that requires a scope gets one that nothing ties to the change."""
    mentioned = [scope for scope in style.scopes if is_named(scope, tokens(main))]
    tied = [scope for scope in (*likely, *mentioned, "") if allows_scope(style, scope)]
    others = (PurePosixPath(main).stem, *(example.scope for example in examples), *style.scopes)
    return _first(tied) or (next((scope for scope in others if allows_scope(style, scope)), ""),)


def _first(labels: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(labels))[:_MAX_PREDICTIONS]
