"""How `git commit` reads a message file: its encoding, and what it cleans up after an editor."""

import codecs
import re
import subprocess
from dataclasses import dataclass

from commitwright.errors import CommitwrightError
from commitwright.git.flags import CommitFlags
from commitwright.git.repo import Repo

SCISSORS = "------------------------ >8 ------------------------"

_MODES = ("default", "strip", "whitespace", "verbatim", "scissors")
_AUTO_MARKS = "#;@!$%^&|:"


@dataclass(frozen=True)
class Cleanup:
    mode: str
    mark: str
    """What starts a comment."""
    verbose: bool

    def after_editor(self, text: str, authored: str = "") -> str:
        """A line of `authored`, the message that went into the editor, is no comment."""
        if self.verbose or self.mode == "scissors":
            text = self._above_scissors(text)
        if self.mode == "verbatim":
            return text
        strips, kept = self.mode in ("default", "strip"), set(authored.split("\n"))
        return _tidy([line for line in text.split("\n") if line in kept or not (strips and line.startswith(self.mark))])

    def would_drop_lines(self, message: str, *, edited: bool) -> bool:
        strips = self.mode == "strip" or (self.mode == "default" and edited)
        return strips and any(line.startswith(self.mark) for line in message.split("\n"))

    def without_notes(self, text: str, authored: str = "") -> str:
        """Drops only comments of the form that git writes, so `#130 ...` stays, as does any line of `authored`."""
        note, kept = re.compile(rf"{re.escape(self.mark)}(?:\s|$)"), set(authored.split("\n"))
        return _tidy([line for line in self._above_scissors(text).split("\n") if line in kept or not note.match(line)])

    def _above_scissors(self, text: str) -> str:
        return re.split(rf"(?m)^{re.escape(self.mark)} {SCISSORS}\n", text, maxsplit=1)[0]


def cleanup_for(repo: Repo, flags: CommitFlags, unedited: str = "") -> Cleanup:
    """With `core.commentChar=auto`, the mark is one that starts no line of the message before it is edited."""
    mode = flags.cleanup or repo.ask("config", "commit.cleanup") or "default"
    if mode not in _MODES:
        raise CommitwrightError(f"the cleanup mode '{mode}' is not one of {', '.join(_MODES)}")
    verbose = flags.verbose
    if verbose is None:
        verbose = repo.ask("config", "--type=bool-or-int", "commit.verbose") not in (None, "false", "0")
    if (repo.ask("config", "core.commentChar") or "").lower() == "auto":
        taken = {line[:1] for line in re.split("[\r\n]", unedited)}
        return Cleanup(mode, next((mark for mark in _AUTO_MARKS if mark not in taken), "#"), verbose)
    # Which settings name the mark depends on git's version, so git is asked to comment out an empty line.
    commented = repo.start("stripspace", "--comment-lines", stdin=subprocess.PIPE).communicate(b"\n")[0]
    return Cleanup(mode, commented.decode(errors="replace").removesuffix("\n"), verbose)


def commit_encoding(repo: Repo) -> str:
    return repo.ask("config", "i18n.commitEncoding") or "UTF-8"


def decode(message: bytes, encoding: str) -> str:
    """Bytes that the encoding does not allow come back unchanged from `encode`."""
    return message.decode(_known(encoding), errors="surrogateescape")


def encode(message: str, encoding: str, errors: str = "surrogateescape") -> bytes:
    try:
        return message.encode(_known(encoding), errors)
    except UnicodeEncodeError as error:
        raise CommitwrightError(
            f"the message has '{message[error.start]}', which i18n.commitEncoding ({encoding}) cannot hold"
        ) from None


def _known(encoding: str) -> str:
    try:
        return codecs.lookup(encoding).name
    except LookupError:
        raise CommitwrightError(f"the commit encoding '{encoding}' is unknown") from None


def _tidy(lines: list[str]) -> str:
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip(" \t\r") for line in lines)).strip("\n")
    return f"{text}\n" if text else ""
