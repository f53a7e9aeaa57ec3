"""Subjects from what happened to whole files."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from commitwright.changes.cosmetic import all_whitespace
from commitwright.changes.diff import FileChange
from commitwright.changes.intent import intent_of
from commitwright.engine.draft.habits import in_usual_words
from commitwright.engine.draft.outline import SOURCE_FOLDERS, Outline, Subject, is_most, label, labels, listed, paths

_MAX_LISTED_FILES = 2
_PLURALS = {"ci": "CI configuration", "test": "tests", "docs": "docs", "build": "build configuration"}
_ENTRY_FILES = r"(?:index|main|__init__|mod|lib)\.\w+|package\.json|pyproject\.toml|Cargo\.toml|go\.mod"
_LOCKFILE_WORDS = "update refresh bump lock file lockfile maintenance dependencies deps"


def plain_fact(outline: Outline) -> Subject | None:
    """The subject of a change that is only a move, a mode change or the like, about which there is no more to say."""
    change, first = outline.change, outline.change[0]
    if all(file.kind == "submodule" for file in change):
        return Subject(f"{_verb(change)} {names(change)} submodule{'s' * (len(change) > 1)}", True)
    if all(file.status == "renamed" and not file.has_edits for file in change):
        return Subject(_move(change), True, intent=_intent_of_move(change))
    if len(change) == 1 and first.kind == "symlink":
        return Subject(f"{_verb(change)} symlink {names(change)}", True)
    if all(file.new_mode == first.new_mode != "" and not file.has_edits and file.kind == "text" for file in change):
        mode = "executable" if first.new_mode.endswith("755") else "non-executable"
        return Subject(f"make {names(change)} {mode}", True)
    if all(file.is_new_and_empty for file in change):
        return Subject(f"add empty {names(change)}", True)
    if all_whitespace(change):
        return Subject(f"adjust whitespace in {names(change)}", True)
    if all(file.role == "lock" for file in change) and any(file.status == "modified" for file in change):
        return Subject(
            in_usual_words(outline, _LOCKFILE_WORDS, ". lock|lock.* maintenance") or "update dependencies", True
        )
    if not outline.all_edits:
        is_asset = all(file.kind == "binary" or file.role == "data" for file in change)
        return Subject(f"{_verb(change)} {names(change)}", is_asset and len(change) <= _MAX_LISTED_FILES)
    return None


def moved(outline: Outline) -> Iterator[Subject]:
    """Files that moved, while the other edits only follow them to their new paths."""
    files = [file for file in outline.written if file.status == "renamed"]
    if not files:
        return
    old_names = {part for file in files for part in _path_parts(file.old_path) - _path_parts(file.path)}
    others = [edit for edit in outline.all_edits if edit.size]
    following = [
        edit
        for edit in others
        if len(edit.old) <= len(edit.new) and any(name in line for name in old_names for line in edit.old)
    ]
    if len(following) == len(others) and outline.fully_read:
        yield Subject(_move(files), True, paths(files) | outline.edited_only(lambda _: True), _intent_of_move(files))
    elif is_most(len(following), len(others)) or 2 * len(files) > len(outline.written):
        yield Subject(_move(files))


def _intent_of_move(files: Sequence[FileChange]) -> str:
    return "refactor" if any(file.role == "source" for file in files) else intent_of(tuple(files))


def new_folder(outline: Outline) -> Iterator[Subject]:
    """New files in one folder that has no history, with the entry point or manifest that makes it a unit."""
    if any(file.status != "added" for file in outline.main_files):
        return
    folder = PurePosixPath(_folder([file.path for file in outline.main_files]))
    folder = folder.parent if folder.name in SOURCE_FOLDERS else folder
    inside = [file for file in outline.change if PurePosixPath(file.path).is_relative_to(folder)]
    tops = {folder, *(folder / name for name in SOURCE_FOLDERS)}
    has_entry = any(
        path.parent in tops and re.fullmatch(_ENTRY_FILES, path.name) for path in map(PurePosixPath, paths(inside))
    )
    has_history = any(PurePosixPath(path).is_relative_to(folder) for path in outline.context.by_path)
    if folder.name and has_entry and not has_history and all(file.status == "added" for file in inside):
        yield Subject(f"add {folder}", True, paths(inside), intent_of(tuple(inside)))


def added_or_removed(outline: Outline) -> Iterator[Subject]:
    total = sum(file.additions + file.deletions for file in outline.main_files)
    for status in ("added", "deleted"):
        files = [file for file in outline.main_files if file.status == status]
        if files and is_most(sum(file.additions + file.deletions for file in files), total):
            few = len(files) <= _MAX_LISTED_FILES
            alone = all(file.status == status for file in outline.main_files)
            sure = few and (alone or outline.area != "source") and (outline.focused or len(outline.written) == 1)
            if few:
                yield Subject(f"{_verb(files)} {labels(files)}", sure, paths(files))
            yield Subject(f"{_verb(files)} {names(files, outline.change)}")


def any_change(outline: Outline) -> Iterator[Subject]:
    files = outline.main_files
    if len(files) <= _MAX_LISTED_FILES + 1:
        yield Subject(f"{_verb(files)} {labels(files)}")
    elif is_most(sum(edit.size for edit in outline.edits if edit.file.path == files[0].path), outline.size):
        yield Subject(f"{_verb(files[:1])} {label(files[0])}")
    if len(roles := {file.role for file in files}) == 1 and (noun := _PLURALS.get(roles.pop())) and len(files) > 1:
        yield Subject(f"{_verb(files)} {noun}")
    yield Subject(f"{_verb(files)} {names(files, outline.change)}")
    yield Subject(f"{_verb(outline.change)} {len(outline.change)} file{'s' * (len(outline.change) > 1)}")


def names(files: Sequence[FileChange], among: Sequence[FileChange] = ()) -> str:
    """A count takes in every file of `among` that it could be read to mean, such as tests and lockfiles."""
    distinct = dict.fromkeys(file.path.rpartition("/")[2] for file in files)
    if len(distinct) <= _MAX_LISTED_FILES:
        return listed(distinct) + " files" * (len(files) > _MAX_LISTED_FILES)
    folder = _folder([file.path for file in files])
    inside = [file for file in among or files if file.path.startswith(f"{folder}/" if folder else "")]
    verbs = {"add", "remove", "update"} if _verb(files) == "update" else {_verb(files)}
    return f"{sum(_verb([file]) in verbs for file in inside)} files" + (f" in {folder}" if folder else "")


def _verb(files: Sequence[FileChange]) -> str:
    statuses = {file.status for file in files}
    return "add" if statuses == {"added"} else "remove" if statuses == {"deleted"} else "update"


def _path_parts(path: str) -> set[str]:
    return {*PurePosixPath(path).parts, PurePosixPath(path).stem}


def _folder(paths: list[str]) -> str:
    return "/".join(os.path.commonprefix(paths).split("/")[:-1])  # noqa: RUF071


def _move(files: Sequence[FileChange]) -> str:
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
