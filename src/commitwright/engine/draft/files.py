"""Subjects from what happened to whole files."""

import os
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from commitwright.changes import facts
from commitwright.changes.cosmetic import all_whitespace
from commitwright.changes.diff import Change, FileChange
from commitwright.conventions.verbs import verb_of
from commitwright.engine.draft.analysis import ChangeAnalysis, Proposal, topic

_MAX_FILES_TO_NAME_MAIN = 8
_MAX_DOCUMENTED_NAMES = 3
_MAX_LISTED_FILES = 2


def plain_fact(analysis: ChangeAnalysis) -> str | None:
    """The subject of a change that is only a move, a mode change or the like, and so needs no ranking."""
    change, first = analysis.change, analysis.change[0]
    if all(file.kind == "submodule" for file in change):
        return f"{_verb(change)} {_names(change)} submodule{'s' * (len(change) > 1)}"
    if all(file.status == "renamed" and not file.has_edits for file in change):
        return _move(change)
    if len(change) == 1 and first.kind == "symlink":
        return f"{_verb(change)} symlink {_names(change)}"
    if all(file.new_mode == first.new_mode != "" and not file.has_edits and file.kind == "text" for file in change):
        return f"make {_names(change)} {'executable' if first.new_mode.endswith('755') else 'non-executable'}"
    if all(file.is_new_and_empty for file in change):
        return f"add empty {_names(change)}"
    if all_whitespace(change):
        return f"adjust whitespace in {_names(change)}"
    if all(file.role == "lock" for file in change) and any(file.status == "modified" for file in change):
        return "update dependencies"
    if not any(file.hunks for file in analysis.files):
        return f"{_verb(change)} {_names(change)}"
    return None


def propose(analysis: ChangeAnalysis) -> Iterator[Proposal]:
    same_role = [file for file in analysis.change if file.role == analysis.main.role]
    for status, verb in (("added", "add"), ("deleted", "remove")):
        if files := [file for file in same_role if file.status == status]:
            yield Proposal(f"{verb} {_names(files)}", f"files {status}")
            if len(files) == 1:
                yield Proposal(f"{verb} {_labelled(files[0])}", f"files {status}")
    if moved := [file for file in same_role if file.status == "renamed"]:
        yield Proposal(_move(moved), "files moved")
    yield Proposal(f"{_verb(same_role)} {_names(same_role)}", "files named")
    if len(same_role) <= _MAX_FILES_TO_NAME_MAIN:
        yield Proposal(f"{_verb([analysis.main])} {_labelled(analysis.main)}", "main file")


def propose_for_all(analysis: ChangeAnalysis) -> Iterator[Proposal]:
    moved = [file for file in analysis.change if file.status == "renamed"]
    if 2 * len(moved) > len(analysis.change):
        yield Proposal(_move(moved), "files moved")
    yield Proposal(f"{_verb(analysis.change)} {_names(analysis.change)}", "files named")


def propose_for_comments(analysis: ChangeAnalysis) -> Iterator[Proposal]:
    """Subjects for a change to comments alone. None of them suggests that code changed."""
    added, removed = (any(file.lines(sign) for file in analysis.primary_files) for sign in "+-")
    verb = "update" if added == removed else "add" if added else "remove"
    yield Proposal(f"{verb} comments in {_names(analysis.primary_files)}", "comments only")
    for file in analysis.primary_files[:1] if added else []:
        for name in [*facts.documented(file), *analysis.enclosing][:_MAX_DOCUMENTED_NAMES]:
            yield Proposal(f"{verb} docs for {analysis.format_name(name)}", "comments only")


def _labelled(file: FileChange) -> str:
    name = topic(file.path)
    noun = {"test": "tests", "docs": "docs", "ci": "workflow"}.get(file.role, "")
    if not noun and file.status != "modified" and verb_of(name):  # "remove run" would not read as a file's name
        return PurePosixPath(file.path).name
    return name if not noun or name.lower().startswith(("readme", "licen", ".", noun[:3])) else f"{name} {noun}"


def _verb(files: Sequence[FileChange]) -> str:
    statuses = {file.status for file in files}
    return "add" if statuses == {"added"} else "remove" if statuses == {"deleted"} else "update"


def _names(files: Sequence[FileChange]) -> str:
    names = dict.fromkeys(file.path.rpartition("/")[2] for file in files)
    if len(names) <= _MAX_LISTED_FILES:
        return " and ".join(names) + " files" * (len(files) > _MAX_LISTED_FILES)
    folder = _folder([file.path for file in files])
    return f"{len(files)} files" + (f" in {folder}" if folder else "")


def _folder(paths: list[str]) -> str:
    return "/".join(os.path.commonprefix(paths).split("/")[:-1])  # noqa: RUF071


def _move(files: Change | list[FileChange]) -> str:
    old, new = PurePosixPath(files[0].old_path), PurePosixPath(files[0].path)
    if len(files) == 1 and old.name != new.name:
        return f"rename {old.name} to {new.name}"
    before, after = (_folder([getattr(file, side) for file in files]) for side in ("old_path", "path"))
    what = old.name if len(files) == 1 else f"{len(files)} files"
    if before == after:
        return f"rename {what}" + (f" in {after}" if after else "")
    if after:
        return f"move {what} to {after}"
    some_stay = any(file.path.startswith(f"{before}/") for file in files)
    return f"move {what}" if some_stay else f"move {what} out of {before}"
