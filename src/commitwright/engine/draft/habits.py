"""Finds the words in which a project has described a routine commit before."""

import re

from commitwright.engine.draft.outline import Outline

VERSION = r"\d+(?:\.\d+)+(?:[-.]?(?:alpha|beta|rc|next|dev|post|a|b)(?:\.?\d+)?)?"

_VERSION = re.compile(VERSION)


def in_usual_words(outline: Outline, vocabulary: str, required: str = "", version: str = "") -> str:
    """An earlier subject on these files that has only words of the vocabulary, and so is as true of this change.

    It must match the pattern `required`. It has a version only if `version` is given, which then takes its place.
    """
    context, allowed = outline.context, {*vocabulary.split(), "v", "the", "for", "to"}
    for precedent in (*context.same_files, *context.similar):
        subject = context.style.subject_of(precedent.message)
        rest, versions = _VERSION.subn(" ", subject.lower())
        if versions == bool(version) and allowed.issuperset(re.findall(r"\w+", rest)) and re.search(required, rest):
            return _VERSION.sub(version, subject)
    return ""
