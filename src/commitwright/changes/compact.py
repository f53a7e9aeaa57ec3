"""Describes a change of any size within a budget, the most informative parts first."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, islice

from commitwright.changes import facts, mechanical, noise, repetition
from commitwright.changes.diff import Change, FileChange
from commitwright.changes.shorten import CUT, shorten_evenly
from commitwright.patterns import lazy_regex

_WEIGHTS = {"source": 4, "changelog": 3, "test": 2, "docs": 2, "build": 2, "ci": 2, "config": 2, "data": 1}
_NOTES = {"lock": "lockfile"}
_OMISSIONS = {"cut": "cut short", "withheld": "content withheld"}
_IMPORT = lazy_regex(r"\n\+(?:import |from \S+ import |#include ).*")
_CHARS_PER_FILE = 250
_MIN_COPIES, _CHARS_PER_COPY = 10, 1000
"""Of files with the same edits, a budget shows one for every so many characters."""
_LARGE_DATA_LINES = 50
_BULKY_LINES = 1000
"""A file with more edited lines is only named, unless it is source, a test or prose."""
_MAX_LINES_COMPARED = 200
"""When files are sorted by size, all that are larger count as equal."""
_OVERRUN_ALLOWED = 1.1
_PATH_CHARS, _FOLDER_CHARS = 300, 80
_FOLDER_DEPTHS = (3, 2, 1)
_UNREAD_NAMED = 2
_FOLDERS = 8
_MAX_NAMED = 99
_UNLIKE_SHARE = 0.3
_UNLIKE = "Nearly all edits replace the same words. These lines do something else:"
_ALL_FILES = "The whole change:"


def compact(change: Change, budget: int) -> str:
    """About `budget` bytes, since text outside ASCII costs a model more for each character."""
    files = sorted(
        (file.with_room(budget) for file in change),
        key=lambda file: (-_weight(file), -min(file.additions + file.deletions, _MAX_LINES_COMPARED)),
    )
    text = _whole(files, budget)
    if text and len(text.encode()) <= _OVERRUN_ALLOWED * budget:
        return _with_unlike_lines(text, files, budget) if any(file.full for file in files) else text
    readable = repetition.varied_first([file for file in files if _weight(file)])
    files[: len(readable)] = readable
    text = text or _abridged(files, budget)
    if (size := len(text.encode())) > _OVERRUN_ALLOWED * budget:
        budget = budget * len(text) // size
        text = _abridged(files, budget)
    return _with_unlike_lines(text, files, budget)


def _with_unlike_lines(text: str, files: Sequence[FileChange], budget: int) -> str:
    """Among thousands of renamed lines, the one that changes behaviour would seldom be among those shown."""
    parts, room = [], int(budget * _UNLIKE_SHARE)
    edited = [file for file in files if not (_is_by_tool(file) or file.is_notebook)]
    unlike = sorted(mechanical.unlike_lines(edited), key=lambda found: (-_weight(found[0]), len(found[1])))
    for file, lines in unlike:
        name = f"in {file.path[-_PATH_CHARS:]}"
        if shown := shorten_evenly(lines, room - len(name)).removesuffix(CUT).rstrip():
            parts.append(f"{name}\n{shown}")
            room -= len(parts[-1]) + 2
    if not parts:
        return text
    lead = "\n".join([_UNLIKE, *parts, _ALL_FILES])
    return f"{lead}\n{_abridged(files, budget - len(lead))}"


def _whole(files: Sequence[FileChange], budget: int) -> str | None:
    """Every patch unaltered, if they all fit. The content of lockfiles and generated files is left out."""
    parts = []
    for file in files:
        body = "" if _is_by_tool(file) or file.kind == "submodule" else file.essentials
        parts.append(f"{_heading(file)}\n{body}" if body else _heading(file))
        budget -= len(parts[-1]) + 1
        if budget < -1:
            return None
    return "\n".join(parts)


def _abridged(files: Sequence[FileChange], budget: int) -> str:
    named = len(files)
    if any(size > budget // 2 for size in accumulate(len(_heading(file)) for file in files)):
        sizes = accumulate(len(_heading(file)) for file in files[:_MAX_NAMED])
        named = max(1, sum(size <= budget // 4 for size in sizes))
    headings, rest = [_heading(file) for file in files[:named]], _by_folder(files[named:])
    room = budget - sum(len(line) + 2 for line in (*headings, *rest))
    copies = max(_MIN_COPIES, budget // _CHARS_PER_COPY)
    shown = repetition.without_copies([file for file in files[:named] if _weight(file)], copies)
    bodies = _share(shown[: max(1, room // _CHARS_PER_FILE)], room)
    parts = [line for file, heading in zip(files, headings, strict=False) for line in (heading, bodies.get(file))]
    return "\n".join(filter(None, [*parts, *rest]))


def _is_by_tool(file: FileChange) -> bool:
    return file.by_tool or noise.is_generated(file.raw)


def _weight(file: FileChange) -> int:
    if _is_by_tool(file):
        return 0
    bulky = file.role not in ("source", "test", "docs", "changelog") and file.additions + file.deletions > _BULKY_LINES
    if (
        not file.raw
        or file.kind == "submodule"
        or bulky
        or (file.role == "data" and file.additions > _LARGE_DATA_LINES)
    ):
        return 0
    weight = _WEIGHTS.get(file.role, 0)
    return min(weight, 1) if file.status == "deleted" else weight


def _heading(file: FileChange) -> str:
    notes = [_NOTES.get(file.role, "generated") if _is_by_tool(file) else "", file.kind if file.kind != "text" else ""]
    if file.new_mode:
        notes.append("mode change: now executable" if file.new_mode.endswith("755") else "mode change: not executable")
    if file.is_new_and_empty:
        notes.append("empty")
    elif file.kind == "text" and file.additions + file.deletions:
        notes.append(f"+{file.additions} -{file.deletions}")
    if ending := file.new_line_ending:
        notes.append(f"line endings now {ending}")
    if file.is_notebook:
        notes.append("outputs not shown")
    if file.omission == "withheld" or not (file.is_notebook or ending):
        notes.append(_OMISSIONS.get(file.omission, ""))
    name = f"{file.old_path} to {file.path}" if file.status == "renamed" else file.path
    detail = ", ".join(filter(None, notes))
    return f"{file.status} {name[-_PATH_CHARS:]}" + (f" ({detail})" if detail else "")


def _by_folder(files: Sequence[FileChange]) -> list[str]:
    """Counts files by folder, merging folders into their parents until few remain. Names some unread files too."""
    folders = Counter(file.path.rpartition("/")[0] for file in files)
    for depth in _FOLDER_DEPTHS:
        deeper, folders = folders, Counter()
        for folder, count in deeper.items():
            folders["/".join(folder.split("/")[:depth]) or "."] += count
        if len(folders) <= _FOLDERS:
            break
    lines = [f"{count} more files in {folder[:_FOLDER_CHARS]}/" for folder, count in folders.most_common(_FOLDERS)]
    if others := len(files) - sum(count for _, count in folders.most_common(_FOLDERS)):
        lines.append(f"{others} more files in other folders")
    unread = islice((file for file in files if not _weight(file)), _UNREAD_NAMED)
    return lines + [f"among them: {_heading(file)}" for file in unread]


def _code(file: FileChange) -> str:
    return noise.without_licence(file.essentials) if file.status == "added" else file.essentials


def _share(files: Sequence[FileChange], room: int) -> dict[FileChange, str]:
    """Divides the room among the files by weight. What a small file does not use goes to the larger ones."""
    contents, has_source = {}, any(file.role == "source" for file in files)
    for file in files:
        titles = facts.titles(file.added) if has_source and file.role == "test" else []
        code = _IMPORT.sub("", _code(file)) if file.status == "added" else _code(file)
        contents[file] = "\n".join(f"+test: {title}" for title in titles) or code
    full = {file: _code(file) for file in files}
    if files and sum(map(len, contents.values())) > room:
        contents = repetition.without_shared_text(contents, room // len(files) // 2)
        full = repetition.without_shared_text(full, room)
    weights = {file: _weight(file) / crowd for file, crowd in repetition.crowding(files).items()}
    bodies, total = {}, sum(weights.values())
    for file in sorted(files, key=lambda file: len(contents[file]) / weights[file]):
        bodies[file] = shorten_evenly(contents[file], round(max(room, 0) * weights[file] / total))
        room, total = room - len(bodies[file]), total - weights[file]
    # Room that is left over brings back imports, the bodies of tests and one copy of shared text.
    for file in files:
        limit = len(bodies[file]) + max(room, 0)
        fuller = shorten_evenly(full[file], limit)
        if not fuller or fuller.endswith(CUT):
            fuller = shorten_evenly(contents[file], limit)
        if fuller:
            room, bodies[file] = room + len(bodies[file]) - len(fuller), fuller
    return bodies
