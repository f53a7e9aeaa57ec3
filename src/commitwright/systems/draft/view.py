"""A change as the extractors and the ranker read it."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from commitwright.changes import facts
from commitwright.changes.cosmetic import only_comments, only_whitespace
from commitwright.changes.diff import Change, FileChange, within
from commitwright.changes.grounding import evidence
from commitwright.classify.rules import main_file
from commitwright.history.context import Context

_MAX_FILES = 40
_MAX_CHARS = 16_000
_NAMELESS = ("index", "__init__", "main", "mod", "types", "utils", "readme")
_PROSE = re.compile(r'''\s*(?://|# |/?\*|"""|:param |(?:[\w`',.-]+ ){5}[^=(){};]*$)''')
IDENTIFIER = re.compile(r"\$?[A-Za-z_]\w*")


@dataclass(frozen=True)
class Proposal:
    subject: str
    kind: str


class View:
    def __init__(self, change: Change, context: Context) -> None:
        self.change, self.context = change, context
        written = sorted((file for file in change if not file.by_tool), key=lambda file: file.role != "source")
        readable = within(tuple(written[:_MAX_FILES]), _MAX_CHARS)
        self.files = [file for file in readable if file.kind == "text" and file.role != "data"]
        self.main = main_file(change)
        self.whole = not any(file.omission for file in readable) and not any(
            file.has_edits for file in written[_MAX_FILES:]
        )
        """Whether every written line was read."""
        self.sweeping = len(written) > _MAX_FILES

    def having(self, *roles: str) -> list[FileChange]:
        return [file for file in self.files if file.role in roles]

    @cached_property
    def evidence(self) -> str:
        return evidence(tuple(self.files), *(f"{file.old_path} {file.path}" for file in self.change))

    @cached_property
    def core(self) -> list[FileChange]:
        """The files that the change is about; the others accompany them."""
        return self.having("source") or self.having("config", "build", "ci") or self.files

    def gained(self, find: Callable[[list[str]], Iterable[str]], files: list[FileChange]) -> list[str]:
        """What `find` sees in the added lines, and in no removed or unchanged one."""
        return _only(find, [line for file in files for line in file.added], files, "-")

    def lost(self, find: Callable[[list[str]], Iterable[str]], files: list[FileChange]) -> list[str]:
        return _only(find, [line for file in files for line in file.removed], files, "+")

    @cached_property
    def only_comments(self) -> bool:
        """Whether comments in source are all that changed, apart from documentation."""
        if not (self.whole and self.having("source") and all(map(only_comments, self.core))):
            return False
        others = (file for file in self.change if file.role not in ("docs", "changelog") and file not in self.core)
        return all(only_comments(file) or only_whitespace(file) for file in others)

    @cached_property
    def places(self) -> dict[str, str]:
        """The functions or sections that the main file's edits lie in, each with its edited text."""
        found = (place for file in self.files if file.path == self.main.path for place in facts.enclosing(file).items())
        return {place: "\n".join(lines) for place, lines in islice(found, 4)}

    @cached_property
    def area(self) -> str:
        return topic(self.main.path)

    @cached_property
    def titles(self) -> list[str]:
        return self.gained(facts.titles, self.having("test"))

    @cached_property
    def comments(self) -> list[str]:
        return self.gained(facts.comments, [file for file in self.core if file.role not in ("docs", "changelog")])

    @cached_property
    def remarks(self) -> list[str]:
        """The new comments on existing code. One on a new function says what that does, not what the change does."""
        edited = (file for file in self.core if file.status == "modified")
        hunks = (re.findall(r"(?m)^\+(.*)", hunk) for file in edited for hunk in file.hunks.split("\n@@"))
        said = {comment for lines in hunks if not facts.definitions(lines) for comment in facts.comments(lines)}
        return [comment for comment in self.comments if comment in said]

    @cached_property
    def headings(self) -> list[str]:
        return self.gained(facts.headings, self.having("docs"))

    @cached_property
    def defined(self) -> list[str]:
        return self.gained(facts.definitions, self.having("source"))

    @cached_property
    def edited_names(self) -> tuple[Counter[str], Counter[str]]:
        """The identifiers of the core's code that occur more often after the change, and less often."""
        after, before = (
            Counter(name for file in self.core for name in IDENTIFIER.findall(_code(file, sign))) for sign in "+-"
        )
        return after - before, before - after

    def code(self, name: str) -> str:
        """An identifier as this project writes one in a subject."""
        return f"`{name}`" if self.context.style.backticks else name


def topic(path: str) -> str:
    """What a file is about: its own name, or its folder's where the name says nothing."""
    file = PurePosixPath(path)
    if file.name.startswith(".") or file.suffix in (".json", ".toml", ".cfg", ".txt"):
        return file.name
    stem = re.sub(r"^test_|^\d+[._-]|[._-](?:test|spec)s?$|\.d$", "", file.stem) or file.name
    folders = [folder for folder in file.parts[:-1] if folder not in ("src", "lib", "test", "tests", "__tests__")]
    return re.sub(r"^\d+[._-](?=.)", "", folders[-1]) if stem.lower() in _NAMELESS and folders else stem


def _code(file: FileChange, sign: str) -> str:
    lines = file.lines(sign)
    if file.role in ("docs", "changelog"):
        return " ".join(re.findall(r"`([^`\n]+)`", "\n".join(lines)))
    return "\n".join(line for line in lines if not _PROSE.match(line))


def _only(
    find: Callable[[list[str]], Iterable[str]], lines: list[str], files: list[FileChange], other: str
) -> list[str]:
    found = list(find(lines))
    rest = set(find([line for file in files for line in (*file.lines(other), *file.lines(" "))])) if found else set()
    return [item for item in found if item not in rest]
