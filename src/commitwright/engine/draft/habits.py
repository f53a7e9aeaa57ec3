"""Finds the words in which a project has described a routine commit before."""

import re

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.routine import is_routine
from commitwright.conventions.style import Style
from commitwright.engine.draft.outline import Outline, Subject
from commitwright.history.context import Context

VERSION = r"\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|next|dev|post|a|b)(?:\.?\d+)?)?"

RELEASE_WORDS = "release bump version prepare publish"

_ROUTINE_SCOPES = ("deps", "release")


def usual_header(subject: Subject, context: Context) -> Header | None:
    """For a release or a bump, the prefix of an earlier one. The predicted prefix is learned from neither kind."""
    style, is_release = context.style, subject.intent == "release"
    if not (CONVENTIONS[style.convention].HAS_PREFIX and (is_release or is_routine(subject.text))):
        return None
    for precedent in (*context.same_files, *context.similar):
        line = precedent.message
        if not is_routine(line) or "revert" in line.lower() or not (header := style.parse(line)):
            continue
        if is_release != _has_only(header.subject, RELEASE_WORDS) or not _is_usable(header.type, style):
            continue
        # A scope that names a package belongs to that commit alone.
        scope = header.scope * (header.scope in _ROUTINE_SCOPES and allows_scope(style, header.scope))
        text = subject.text
        if is_release and "release" in (header.type, scope) and (version := re.search(VERSION, text)):
            text = re.sub(VERSION, version[0], header.subject)
        return Header(header.type, scope, text)
    is_neutral = is_release or context.types[:1] == ("feat",)
    kind = type_for("chore", context) if is_neutral else None
    return Header(kind, "", subject.text) if kind else None


def type_for(intent: str, context: Context) -> str | None:
    """The project's name for an Angular type, if it has one. A refactoring is a chore where it has none."""
    style = context.style
    kind = CONVENTIONS[style.convention].type_for(intent, next(iter(context.types), ""))
    if kind and style.types and kind not in style.types:
        kind = style.listed_type(kind)
    return kind or (type_for("chore", context) if intent == "refactor" else None)


def _is_usable(kind: str, style: Style) -> bool:
    """Releases are too few for their type to be detected, so only a prescribed list rules it out."""
    return not style.types or kind in style.types or (kind == "release" and not style.prescribed)


def _has_only(subject: str, vocabulary: str) -> bool:
    """Whether it has no word but versions and those of the vocabulary."""
    rest = re.sub(VERSION, " ", subject.lower())
    return {*vocabulary.split(), "v", "the", "for", "to"}.issuperset(re.findall(r"\w+", rest))


def in_usual_words(outline: Outline, vocabulary: str, required: str = "", version: str = "") -> str:
    """An earlier subject on these files that has only words of the vocabulary, and so is as true of this change.

    It must match the pattern `required`. It has a version only if `version` is given, which then takes its place.
    """
    context = outline.context
    for precedent in (*context.same_files, *context.similar):
        subject = context.style.subject_of(precedent.message)
        rest, versions = re.subn(VERSION, " ", subject.lower())
        if versions == bool(version) and _has_only(subject, vocabulary) and re.search(required, rest):
            return re.sub(VERSION, version, subject)
    return ""
