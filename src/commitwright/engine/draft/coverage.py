"""Decides whether a subject accounts for every file and removed line of a change, as a sure one must."""

import re

from commitwright.changes.diff import FileChange
from commitwright.changes.words import words
from commitwright.engine.draft.edits import COMMENT, Edit
from commitwright.engine.draft.outline import Outline, Subject, paths

_PLAIN_WORDS = """
a an and as at be by do for from if in is it not of on or that the to when with add remove set update version release
doc docs test tests file files section dependency dependencies index src lib
"""
_NO_NAMES = frozenset(_PLAIN_WORDS.split())
_FILE_SUFFIX = r"\.[a-z]{1,4}\b"
_REMOVING_VERBS = ("remove", "stop", "rework", "update", "fix")


def accounts_for(subject: Subject, outline: Outline) -> bool:
    names = _names(re.sub(_FILE_SUFFIX, "", subject.text.partition(" ")[2]))
    covered = subject.covers
    if covered is None:
        covered = paths(file for file in outline.main_files if file.status in ("added", "modified"))
        if _hides_removal(subject, outline, names):
            return False
    rest = [file for file in outline.change if file.path not in covered and file.role != "generated"]
    return all(_goes_with(file, outline, names) for file in rest)


def _hides_removal(subject: Subject, outline: Outline, names: set[str]) -> bool:
    """Whether lines are gone that have no successor and nothing to do with the subject."""
    if outline.area != "source" and subject.text.startswith(_REMOVING_VERBS):
        return False
    kept = {line.strip() for edit in outline.edits for line in edit.new}
    gone = ([line for line in edit.old if line.strip() not in kept] for edit in outline.edits if not edit.new)
    return any(re.search(r"\w", text) and not names & _names(text) for text in map("\n".join, gone))


def _goes_with(file: FileChange, outline: Outline, names: set[str]) -> bool:
    """Whether a file that the subject leaves out only tests, documents or follows what it says."""
    if file.status not in ("added", "modified") or file.role == "lock":
        return False
    is_expected = file.role == "changelog" or (file.role == "test" and outline.area == "source")
    if is_expected and file.deletions <= file.additions:
        return True
    edits = [edit for edit in outline.all_edits if edit.file.path == file.path]
    if not edits or file.omission:
        return False
    if file.role in ("test", "docs", "changelog"):
        texts = ["\n".join(edit.old) for edit in edits if len(edit.old) > len(edit.new)]
        texts.append("\n".join(line for edit in edits for line in edit.removed + edit.added))
    else:
        texts = [line for edit in edits for line in _statements(edit)]
    return all(names & _names(text) for text in texts)


def _statements(edit: Edit) -> list[str]:
    return [line for line in edit.removed + edit.added if re.search(r"\w", line) and not COMMENT.match(line)]


def _names(text: str) -> set[str]:
    return {word.removesuffix("s") for word in words(text) if word not in _NO_NAMES and not word.isdigit()}
