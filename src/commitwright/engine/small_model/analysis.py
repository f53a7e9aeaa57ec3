"""The facts about a change that a small model's prompt is made from, each computed when first needed.

Tuned models have learned that prompt, so a change to any result here needs a new `models.checkpoint.FORMAT`.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from commitwright.changes import facts
from commitwright.changes.diff import Change, FileChange, within
from commitwright.changes.grounding import evidence
from commitwright.changes.intent import main_file
from commitwright.history.context import Context

_MAX_FILES = 40
_MAX_CHARS = 16_000
_MAX_ENCLOSING = 4
_GENERIC_NAMES = ("index", "__init__", "main", "mod", "types", "utils", "readme")
_PROSE = re.compile(r'''\s*(?://|# |/?\*|"""|:param |(?:[\w`',.-]+ ){5}[^=(){};]*$)''')
_IDENTIFIER = re.compile(r"\$?[A-Za-z_]\w*")


class ChangeAnalysis:
    def __init__(self, change: Change, context: Context) -> None:
        self.change, self.context = change, context
        written = sorted((file for file in change if not file.by_tool), key=lambda file: file.role != "source")
        readable = within(tuple(written[:_MAX_FILES]), _MAX_CHARS)
        self.files = [file for file in readable if file.kind == "text" and file.role != "data"]
        self.main = main_file(change)

    def with_role(self, *roles: str) -> list[FileChange]:
        return [file for file in self.files if file.role in roles]

    @cached_property
    def evidence(self) -> str:
        return evidence(tuple(self.files), *(f"{file.old_path} {file.path}" for file in self.change))

    @cached_property
    def primary_files(self) -> list[FileChange]:
        """The source files. Without any, the configuration files, and without those, all files."""
        return self.with_role("source") or self.with_role("config", "build", "ci") or self.files

    def only_added(self, find: Callable[[list[str]], Iterable[str]], files: list[FileChange]) -> list[str]:
        """What `find` extracts from the added lines and from no removed or unchanged line."""
        found = list(find([line for file in files for line in file.added]))
        old = set(find([line for file in files for line in (*file.removed, *file.lines(" "))])) if found else set()
        return [item for item in found if item not in old]

    @cached_property
    def enclosing(self) -> dict[str, str]:
        """The functions or sections that the main file's edits lie in, each with its edited text."""
        found = (place for file in self.files if file.path == self.main.path for place in facts.enclosing(file).items())
        return {place: "\n".join(lines) for place, lines in islice(found, _MAX_ENCLOSING)}

    @cached_property
    def main_topic(self) -> str:
        return topic(self.main.path)

    @cached_property
    def test_titles(self) -> list[str]:
        return self.only_added(facts.titles, self.with_role("test"))

    @cached_property
    def comments(self) -> list[str]:
        return self.only_added(
            facts.comments, [file for file in self.primary_files if file.role not in ("docs", "changelog")]
        )

    @cached_property
    def headings(self) -> list[str]:
        return self.only_added(facts.headings, self.with_role("docs"))

    @cached_property
    def new_definitions(self) -> list[str]:
        return self.only_added(facts.definitions, self.with_role("source"))

    @cached_property
    def edited_names(self) -> tuple[Counter[str], Counter[str]]:
        """The identifiers in the primary files that became more frequent, and those that became less frequent."""
        after, before = (
            Counter(name for file in self.primary_files for name in _IDENTIFIER.findall(_code(file, sign)))
            for sign in "+-"
        )
        return after - before, before - after


def topic(path: str) -> str:
    """The file's name, or its folder's name if the file has a generic one such as `index`."""
    file = PurePosixPath(path)
    if file.name.startswith(".") or file.suffix in (".json", ".toml", ".cfg", ".txt"):
        return file.name
    stem = re.sub(r"^test_|^\d+[._-]|[._-](?:test|spec)s?$|\.d$", "", file.stem) or file.name
    folders = [folder for folder in file.parts[:-1] if folder not in ("src", "lib", "test", "tests", "__tests__")]
    return re.sub(r"^\d+[._-](?=.)", "", folders[-1]) if stem.lower() in _GENERIC_NAMES and folders else stem


def _code(file: FileChange, sign: str) -> str:
    lines = file.lines(sign)
    if file.role in ("docs", "changelog"):
        return " ".join(re.findall(r"`([^`\n]+)`", "\n".join(lines)))
    return "\n".join(line for line in lines if not _PROSE.match(line))
