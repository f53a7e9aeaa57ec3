"""Finds the words in which a project has described a routine commit before."""

import re

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.routine import is_routine
from commitwright.engine.draft.outline import Outline
from commitwright.history.context import Context

VERSION = r"\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|next|dev|post|a|b)(?:\.?\d+)?)?"

_RELEASE = r"(?i)release|version"
_ROUTINE_SCOPES = ("deps", "release")


def usual_header(subject: str, context: Context) -> Header | None:
    """For a release or a bump, the prefix of an earlier one. The predicted prefix is learned from neither kind."""
    if not is_routine(subject):
        return None
    style, is_release = context.style, re.search(_RELEASE, subject) is not None
    for precedent in (*context.same_files, *context.similar):
        line = precedent.message
        if is_routine(line) and is_release == bool(re.search(_RELEASE, line)) and "revert" not in line.lower():
            header = style.parse(line)
            # A scope that names a package belongs to that commit alone.
            if header and (not style.types or header.type in style.types) and CONVENTIONS[style.convention].HAS_PREFIX:
                return Header(
                    header.type,
                    header.scope * (header.scope in _ROUTINE_SCOPES and allows_scope(style, header.scope)),
                    subject,
                )
    is_called_feature = context.types[:1] == ("feat",)
    return Header("chore", "", subject) if is_called_feature and "chore" in style.types else None


def in_usual_words(outline: Outline, vocabulary: str, required: str = "", version: str = "") -> str:
    """An earlier subject on these files that has only words of the vocabulary, and so is as true of this change.

    It must match the pattern `required`. It has a version only if `version` is given, which then takes its place.
    """
    context, allowed = outline.context, {*vocabulary.split(), "v", "the", "for", "to"}
    for precedent in (*context.same_files, *context.similar):
        subject = context.style.subject_of(precedent.message)
        rest, versions = re.subn(VERSION, " ", subject.lower())
        if versions == bool(version) and allowed.issuperset(re.findall(r"\w+", rest)) and re.search(required, rest):
            return re.sub(VERSION, version, subject)
    return ""
