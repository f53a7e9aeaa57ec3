"""What the draft's rules know about a change, each part computed when first needed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from commitwright.changes.diff import Change, FileChange, within
from commitwright.changes.strings import outside_values
from commitwright.engine.draft.definitions import NAME
from commitwright.engine.draft.edits import Edit, Form, Swap, edits_of, form_of
from commitwright.history.context import Context
from commitwright.patterns import lazy_regex

IDENTIFIER = lazy_regex(NAME)

_MAX_FILES, _MAX_CHARS = 40, 48_000
_MAX_COMPARED_LINES = 120
_MOST = 0.75
_AREAS = {"build": "settings", "ci": "settings", "config": "settings"}
_AREA_WEIGHTS = {"source": 1000, "settings": 4, "test": 1, "docs": 1, "changelog": 0.01}
"""A line of source says more about a change's purpose than the tests and documents that come with it."""
SOURCE_FOLDERS = ("src", "lib")
_PURPOSES = {"benches": "benchmark", "benchmarks": "benchmark", "examples": "example", "scripts": "script"}
_GENERIC_NAMES = ("index", "__init__", "main", "mod", "lib", "types", "utils")


class Subject(NamedTuple):
    text: str
    sure: bool = False
    """Whether it says all that matters about the change, so that its author could commit it."""
    covers: frozenset[str] | None = None
    """The paths whose whole change it explains. None stands for the new and edited ones among the main files."""
    intent: str = ""
    """An Angular type or "release", if the rule knows better than the prediction."""


class Outline:
    def __init__(self, change: Change, context: Context) -> None:
        self.change, self.context = change, context
        self.written = [file for file in change if not file.by_tool]
        first = sorted(self.written, key=lambda file: (file.role != "source", -file.additions - file.deletions))
        self.files = within(tuple(first[:_MAX_FILES]), _MAX_CHARS)
        self.all_edits = [
            edit for file in self.files if file.kind == "text" and file.role != "data" for edit in edits_of(file)
        ]

    @cached_property
    def _weights(self) -> Counter[str]:
        weights: Counter[str] = Counter()
        for edit in self.all_edits:
            weights[area_of(edit.file)] += edit.size
        return weights

    @cached_property
    def area(self) -> str:
        """What the change is mainly to: source, settings, test, docs or changelog."""
        return max(self._weights, key=lambda area: self._weights[area] * _AREA_WEIGHTS.get(area, 0), default="")

    @cached_property
    def main_files(self) -> list[FileChange]:
        """The files of that area, the most edited first."""
        sizes: Counter[str] = Counter()
        for edit in self.edits:
            sizes[edit.file.path] += edit.size
        files = [file for file in self.written if area_of(file) == self.area] or self.written or self.change
        return sorted(files, key=lambda file: (-sizes[file.path], -file.additions - file.deletions))

    @cached_property
    def edits(self) -> list[Edit]:
        """Those of that area, less the ones to comments, imports and blank lines."""
        return [edit for edit in self.all_edits if area_of(edit.file) == self.area and edit.size]

    @cached_property
    def size(self) -> int:
        return sum(edit.size for edit in self.edits)

    @property
    def form(self) -> Form:
        return form_of(self.main_files[0])

    @cached_property
    def swaps(self) -> list[Swap]:
        """Empty if the change is too large to compare token by token."""
        paired = sum(min(len(edit.old), len(edit.new)) for edit in self.edits)
        return [swap for edit in self.edits for swap in edit.swaps] if paired <= _MAX_COMPARED_LINES else []

    @cached_property
    def fully_read(self) -> bool:
        return len(self.written) <= _MAX_FILES and not any(file.omission for file in self.files)

    @cached_property
    def focused(self) -> bool:
        """Whether `edits` are the whole point: all were read, and the rest of the change only goes with them."""
        read = {file.path for file in self.files if not file.omission and file.kind == "text" and file.has_edits}
        if not all(file.path in read for file in self.main_files):
            return False
        if self.area == "source":
            return True
        changes_imports = any(edit.has_imports for edit in self.all_edits if edit.file.role == "source")
        return not changes_imports and is_most(self._weights[self.area], self._weights.total())

    @cached_property
    def places(self) -> list[str]:
        """The functions or sections that are edited, the most edited first."""
        sizes: Counter[str] = Counter()
        for edit in self.edits:
            sizes[edit.place] += edit.size
        return [place for place, _ in sizes.most_common() if place and self.area != "test"]

    def edited_only(self, is_explained: Callable[[Edit], bool]) -> frozenset[str]:
        """The paths of the modified files that were read, and all of whose edits pass the test."""
        read = (edit.file for edit in self.all_edits if edit.file.status == "modified" and not edit.file.omission)
        return paths(read) - paths(edit.file for edit in self.all_edits if not is_explained(edit))

    def where(self, edits: Iterable[Edit], preposition: str = "in") -> str:
        """A phrase such as " in parse" for the one function or file that holds the edits, and otherwise nothing."""
        edits = list(edits)
        if len({edit.file.path for edit in edits}) != 1:
            return ""
        first = edits[0]
        in_function = first.form == "code" and first.file.role != "test" and len({edit.place for edit in edits}) == 1
        return f" {preposition} {self.code(first.place) if in_function and first.place else label(first.file)}"

    def code(self, name: str) -> str:
        """Puts a name in backticks if the project's subjects do."""
        return f"`{name}`" if self.context.style.backticks else name

    def quotable(self, text: str) -> bool:
        """False for a word that the change has only in the values of strings, which may be secrets."""
        return self._names.issuperset(re.findall(r"[\w$]+", text))

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(re.findall(r"[\w$]+", outside_values(self.files)))


def area_of(file: FileChange) -> str:
    return _AREAS.get(file.role, file.role)


def paths(files: Iterable[FileChange]) -> frozenset[str]:
    return frozenset(file.path for file in files)


def is_most(part: float, whole: float) -> bool:
    return part >= _MOST * whole


def listed(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} and {last}" if others else last


def placed(
    text: str, where: str, sure: bool = False, covers: frozenset[str] | None = None, intent: str = ""
) -> list[Subject]:
    """With the place, and then without it for when that is too long."""
    return [Subject(text + where, sure, covers, intent), Subject(text, sure, covers, intent)]


def labels(files: Iterable[FileChange]) -> str:
    """Lists their labels, with a noun that they share said once: "proxy and cache docs"."""
    distinct = list(dict.fromkeys(map(label, files)))
    noun = distinct[0].rpartition(" ")[2]
    if len(distinct) == 1 or not all(name.endswith(f" {noun}") for name in distinct):
        return listed(distinct)
    return f"{listed(name.removesuffix(f' {noun}') for name in distinct)} {noun.removesuffix('s')}s"


def topic(file: FileChange) -> str:
    """The file's name without its suffix, or its folder's name if the file has a generic one such as `index`."""
    path = PurePosixPath(file.path)
    stem = re.sub(r"^test[_-]|^\d+[._-](?=\D)|[._-](?:test|spec|test-d)s?$|\.d$", "", path.stem) or path.name
    folders = [folder for folder in path.parts[:-1] if folder not in (*SOURCE_FOLDERS, "test", "tests", "__tests__")]
    return re.sub(r"^\d+[._-](?=.)", "", folders[-1]) if stem.lower() in _GENERIC_NAMES and folders else stem


def purpose(file: FileChange) -> str:
    """Whether it is a benchmark, an example or a script, if its folder says so."""
    folders = file.path.split("/")[0 if file.status == "added" else -2 : -1]
    return next(filter(None, map(_PURPOSES.get, folders)), "") if form_of(file) == "code" else ""


def label(file: FileChange) -> str:
    """What a maintainer calls the file: "proxy docs", "release workflow", "README", "setup.cfg"."""
    path, name = PurePosixPath(file.path), topic(file)
    if file.role == "docs" and form_of(file) == "prose":
        if path.stem.isupper():
            return "README" if path.stem == "README" else path.name
        return path.name if name.lower().startswith(("doc", "readme")) else f"{name} docs"
    if (noun := purpose(file)) and name not in _PURPOSES:
        return f"{name.removesuffix('.bench')} {noun}"
    if file.role == "test" and form_of(file) == "code" and "test" not in name:
        return f"{name} tests"
    if file.role == "ci" and "workflows" in path.parts:
        return f"{path.stem} workflow"
    depth = 3 if path.parent.name in SOURCE_FOLDERS else 2
    return "/".join(path.parts[-depth:]) if path.stem in _GENERIC_NAMES else path.name
