"""Parses a unified diff. The content of a file is reachable only in redacted form."""

import codecs
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from commitwright.changes.roles import Role, role_of
from commitwright.changes.sampling import sampled, without_context_after_gap
from commitwright.changes.secrets import redact_patch
from commitwright.patterns import lazy_regex

MAX_FILE_CHARS = 24_000
_MAX_PATH_CHARS = 4096

Status = Literal["modified", "added", "deleted", "renamed"]
Kind = Literal["text", "binary", "symlink", "submodule"]
Omission = Literal["", "cut", "withheld"]

_FIELD = lazy_regex(
    r"^(new file mode|deleted file mode|old mode|new mode|rename from|rename to|copy to|index|---|\+\+\+) (.*)$", re.M
)
# This note stands above a file's first hunk, where none of its content can be.
OMISSION_NOTE = lazy_regex(r"^\\ Content (cut|withheld): the whole patch has \+(\d{1,12}) -(\d{1,12}) lines\r?$", re.M)
_BINARY = lazy_regex(r"^(?:Binary files |GIT binary patch)", re.M)
_BLOBS = lazy_regex(r"([0-9a-f]+)\.\.([0-9a-f]+)")
_QUOTED = r'"(?:[^"\\]|\\.)*"'
_HUNK = lazy_regex(r"@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@")
_SIGNATURE = lazy_regex(r"\n-- \n(?=\w)")  # how `git format-patch` ends
_CONTROL = lazy_regex(r"\x1b\[[0-9;?]*[ -/]*[@-~]|[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ufeff]")
_KINDS: dict[str, Kind] = {"120000": "symlink", "160000": "submodule"}


@dataclass(frozen=True)
class FileChange:
    path: str
    old_path: str
    status: Status = "modified"
    kind: Kind = "text"
    new_mode: str = ""
    additions: int = 0
    deletions: int = 0
    raw: str = field(default="", repr=False)
    missing: Omission = ""
    """Why `raw` is not the whole patch. `additions` and `deletions` still count the whole patch."""
    copied: bool = field(default=False, compare=False)
    """The patch of a copy holds only how it differs from its original."""
    uncut: str = field(default="", compare=False, repr=False)
    """The whole patch, if its start may hold only noise, or only one of its sides."""
    whole: str = field(default="", repr=False, compare=False)
    """`raw` with all of the file as its context, where that was read. It serves only to find secrets."""
    full: str = field(default="", repr=False, compare=False)
    """The whole patch, if `raw` is only its start and the rest may be shown."""
    room: int = field(default=MAX_FILE_CHARS, repr=False, compare=False)
    """How many characters of the patch are read."""
    blobs: tuple[str, ...] = field(default=(), repr=False, compare=False)
    """Git's ids of the content before and after, if the patch gives them."""

    def with_room(self, room: int) -> "FileChange":
        """The same file, with more of a long patch."""
        if room <= self.room or not self.full:
            return self
        if len(self.full) <= room:
            return replace(self, raw=self.full, missing="", uncut="", full="", room=room)
        return replace(self, raw=_cut(self.full, room), room=room)

    @cached_property
    def role(self) -> Role:
        return role_of(self.path)

    @property
    def by_tool(self) -> bool:
        """Whether it is a lockfile or a generated file."""
        return self.role in ("lock", "generated")

    @cached_property
    def hunks(self) -> str:
        """The start of the patch, without secrets or terminal escapes."""
        return self._redacted(self.raw)

    @cached_property
    def essentials(self) -> str:
        """Like `hunks`, but without a notebook's outputs, and without lines that only have a new ending.

        If it is cut, its removed and its added lines share the room.
        """
        if not (self.uncut or self.is_notebook or self.new_line_ending):
            return self.hunks
        redacted = self._redacted(self.raw_essentials)
        return without_context_after_gap(redacted) if self.uncut else redacted

    @property
    def raw_essentials(self) -> str:
        """`essentials` before redaction."""
        patch = self.uncut or self.raw
        if not (self.is_notebook or self.new_line_ending):
            return sampled(patch, self.room)

        from commitwright.changes import noise

        patch = noise.notebook_sources(patch) if self.is_notebook else noise.ignoring_line_endings(patch)
        return sampled(patch, self.room)

    @property
    def is_notebook(self) -> bool:
        return self.path.endswith(".ipynb")

    def _redacted(self, patch: str) -> str:
        if self.role == "secret" or (self.old_path != self.path and role_of(self.old_path) == "secret"):
            return ""
        return redact_patch(printable(patch), self.path, printable(self.whole))

    @property
    def omission(self) -> Omission:
        """Why `hunks` is not the whole patch."""
        return "withheld" if self.raw and not self.hunks else self.missing

    @property
    def patch(self) -> str:
        """The content to store: `hunks`, after a note if they were cut or withheld."""
        if self.kind == "binary":
            return "Binary files differ"
        if not self.omission:
            return self.hunks
        note = f"\\ Content {self.omission}: the whole patch has +{self.additions} -{self.deletions} lines"
        return f"{note}\n{self.hunks}" if self.hunks else note

    @property
    def has_edits(self) -> bool:
        """Whether any line changed, be it shown or not."""
        return bool(self.raw or self.missing)

    @property
    def is_new_and_empty(self) -> bool:
        return self.status == "added" and self.kind == "text" and not (self.has_edits or self.copied)

    @cached_property
    def new_line_ending(self) -> str:
        """CRLF or LF if the added lines have it and the removed ones had the other. `hunks` shows neither."""
        if "\r" not in (patch := self.uncut or self.raw):
            return ""
        lines = re.findall(r"(?m)^([-+]).*?(\r?)$(?!\n\\)", patch)
        before, after = ({ending for sign, ending in lines if sign == side} for side in "-+")
        return "" if not before or len(after) != 1 or before == after else "CRLF" if "\r" in after else "LF"

    @cached_property
    def added(self) -> list[str]:
        return self.lines("+")

    @cached_property
    def removed(self) -> list[str]:
        return self.lines("-")

    def lines(self, sign: str) -> list[str]:
        return [line[1:] for line in self.hunks.split("\n") if line.startswith(sign)]


Change = tuple[FileChange, ...]


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def parse(patch: str) -> Change:
    """Reads git's format, or failing that the plain format of `diff -u`."""
    sections = f"\n{patch}".split("\ndiff --git ")[1:] or _plain_sections(patch)
    return tuple(map(_parse_file, sections))


def render(change: Iterable[FileChange]) -> str:
    """The change in git's format, which `parse` reads back."""
    return "\n".join(map(_render_file, change))


def within(change: Change, limit: int) -> Change:
    """The same files with about `limit` characters of content in all, shared evenly among those that need more."""
    sizes = sorted(len(file.raw) for file in change)
    for done, size in enumerate(sizes):
        share = limit // (len(sizes) - done)
        if size > share:
            return tuple(
                replace(file, raw=_cut(file.raw, share), missing="cut") if len(file.raw) > share else file
                for file in change
            )
        limit -= size
    return change


def _cut(text: str, limit: int) -> str:
    """Cuts at the end of a line, since redaction would not recognise half of a secret."""
    return text if len(text) <= limit else text[: max(text.rfind("\n", 0, limit + 1), 0)]


def _parse_file(section: str) -> FileChange:
    head, mark, body = section.partition("\n@@")
    body = _SIGNATURE.split(mark + body, 1)[0].rstrip("\n")
    names, _, head = head.partition("\n")
    fields = {key: value.rstrip("\r") for key, value in _FIELD.findall(head)}
    old, new = _paths(names.rstrip("\r"), fields)
    status: Status = "modified" if old == new else "renamed"
    if "new file mode" in fields or "copy to" in fields or fields.get("---", "").startswith("/dev/null"):
        status, old = "added", new
    elif "deleted file mode" in fields or fields.get("+++", "").startswith("/dev/null"):
        status, new = "deleted", old
    mode = fields.get("new file mode") or fields.get("deleted file mode") or fields.get("index", "")[-6:]
    kind = _KINDS.get(mode, "binary" if not body and _BINARY.search(head) else "text")
    raw = _cut(body[1:], MAX_FILE_CHARS)
    additions, deletions = body.count("\n+"), body.count("\n-")
    missing: Omission = "cut" if len(raw) < len(body) - 1 else ""
    full = body[1:] if missing else ""
    if "\\" in head and (note := OMISSION_NOTE.search(head)):
        missing, full = "cut" if note[1] == "cut" else "withheld", ""
        additions, deletions = max(additions, int(note[2])), max(deletions, int(note[3]))
    new_mode, copied = fields.get("new mode", ""), "copy to" in fields
    uncut = (
        (full or body[1:]) if missing and (new.endswith(".ipynb") or "\r" in body or (additions and deletions)) else ""
    )
    blobs = ids.groups() if (ids := _BLOBS.match(fields.get("index", ""))) else ()
    return FileChange(
        new, old, status, kind, new_mode, additions, deletions, raw, missing, copied, uncut, full=full, blobs=blobs
    )


def _paths(names: str, fields: dict[str, str]) -> tuple[str, str]:
    if moved := fields.get("rename to") or fields.get("copy to"):
        return _unquote(fields.get("rename from", moved)), _unquote(moved)
    if names:
        # Both halves name the same file, so the middle is the only place to split that spaces cannot fool.
        old, new = _unquote(names[: len(names) // 2]), _unquote(names[len(names) // 2 + 1 :])
        if old == new or old[1:] == new[1:]:
            return (new, new) if old == new else (new[2:], new[2:])
    old, new = (_unquote(fields.get(side, names).split("\t")[0]) for side in ("---", "+++"))
    path = re.sub(r"^[ab]/", "", old if new == "/dev/null" else new)
    return path, path


def _unquote(name: str) -> str:
    if name.startswith('"') and re.fullmatch(_QUOTED, name):
        name = codecs.escape_decode(name[1:-1].encode())[0].decode(errors="replace")
    name = name[-_MAX_PATH_CHARS:]
    return name if name.isprintable() else printable(name).replace("\n", " ").replace("\t", " ")


def _plain_sections(patch: str) -> list[str]:
    """Only the counts in a hunk's heading tell a file's heading from a removed line that starts with dashes."""
    sections: list[list[str]] = []
    old = new = 0
    for line in patch.split("\n"):
        if old > 0 or new > 0:
            old -= not line.startswith(("+", "\\"))
            new -= not line.startswith(("-", "\\"))
        elif line.startswith("--- "):
            sections.append([""])
        elif sections and (hunk := _HUNK.match(line)):
            old, new = int(hunk[1] or 1), int(hunk[2] or 1)
        elif not (sections and line.startswith(("+++ ", "\\ "))):
            continue
        sections[-1].append(line)
    return ["\n".join(lines) for lines in sections if len(lines) > 3]


def _render_file(file: FileChange) -> str:
    mode = next((mode for mode, kind in _KINDS.items() if kind == file.kind), "100644")
    lines = [f"diff --git a/{file.old_path} b/{file.path}"]
    if file.status in ("added", "deleted"):
        lines.append(f"{'new' if file.status == 'added' else 'deleted'} file mode {mode}")
    elif mode in _KINDS:
        lines.append(f"index {mode}")
    if file.status == "renamed":
        lines += [f"rename from {file.old_path}", f"rename to {file.path}"]
    if file.new_mode:
        lines.append(f"new mode {file.new_mode}")
    return "\n".join(filter(None, [*lines, file.patch]))
