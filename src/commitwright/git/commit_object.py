"""Reads a commit as git stores it, and writes a copy with another message or parent. No ref or file is touched."""

import os
import re
import subprocess
from dataclasses import dataclass

from commitwright.errors import CommitwrightError
from commitwright.git.message_file import commit_encoding, decode, encode
from commitwright.git.repo import Repo, failure

_SIGNATURES = ("gpgsig", "gpgsig-sha256")
_WRITTEN_ANEW = ("tree", "parent", "author", "committer", "encoding", *_SIGNATURES)
_IDENTITY = re.compile(r"(.*?) ?<(.*)> ?(.*)")


@dataclass(frozen=True)
class Commit:
    id: str
    headers: tuple[tuple[str, str], ...]
    message: str

    def header(self, name: str) -> str:
        return next((value for key, value in self.headers if key == name), "")

    @property
    def is_signed(self) -> bool:
        return any(map(self.header, _SIGNATURES))

    def author_variables(self, encoding: str = "UTF-8") -> dict[str, str]:
        """The environment that makes git take this commit's author for the current one."""
        found = _IDENTITY.fullmatch(os.fsdecode(encode(self.header("author"), encoding)))
        if not found:
            return {}
        return {"GIT_AUTHOR_NAME": found[1], "GIT_AUTHOR_EMAIL": found[2], "GIT_AUTHOR_DATE": f"@{found[3]}"}


def read_commit(repo: Repo, commit: str) -> Commit:
    head, _, message = _exchange(repo, b"", "cat-file", "commit", commit).partition(b"\n\n")
    encoding = head.partition(b"\nencoding ")[2].partition(b"\n")[0].decode(errors="replace") or "UTF-8"
    fields = (field.partition(" ") for field in re.split(r"\n(?! )", decode(head, encoding)))
    return Commit(commit, tuple((key, value) for key, _, value in fields), decode(message, encoding))


def signs_commits(repo: Repo) -> bool:
    return repo.run("config", "--type=bool", "--default=false", "commit.gpgSign") == "true"


def encoding_for(repo: Repo, text: str) -> str:
    """The user's commit encoding, or UTF-8 if that cannot hold the text."""
    encoding = commit_encoding(repo)
    try:
        encode(text, encoding)
    except CommitwrightError:
        return "UTF-8"
    return encoding


def write_copy(repo: Repo, commit: Commit, parent: str, message: str) -> str:
    """The user becomes the committer, as in a rebase. A root commit has an empty `parent`."""
    encoding = encoding_for(repo, message + commit.header("author"))
    if signs_commits(repo):
        return _write_signed(repo, commit, parent, message, encoding)
    # `git commit-tree` would trim the author's name, and drop the headers that other tools add.
    committer = _exchange(repo, b"", "var", "GIT_COMMITTER_IDENT").removesuffix(b"\n")
    headers = [
        ("tree", commit.header("tree")),
        *[("parent", parent)] * bool(parent),
        ("author", commit.header("author")),
        ("committer", decode(committer, commit_encoding(repo))),
        *[("encoding", encoding)] * (encoding.upper() not in ("UTF-8", "UTF8")),
        *(header for header in commit.headers if header[0] not in _WRITTEN_ANEW),
    ]
    content = encode("".join(f"{key} {value}\n" for key, value in headers) + f"\n{message}", encoding)
    return _exchange(repo, content, "hash-object", "-t", "commit", "-w", "--stdin").decode().strip()


def _write_signed(repo: Repo, commit: Commit, parent: str, message: str, encoding: str) -> str:
    as_author = Repo(repo.path, {**repo.env, **commit.author_variables(encoding)})
    command = ("-c", f"i18n.commitEncoding={encoding}", "commit-tree", "-S", *(["-p", parent] if parent else []))
    try:
        copy = _exchange(as_author, encode(message, encoding), *command, commit.header("tree")).decode().strip()
    except CommitwrightError as error:
        raise CommitwrightError(f"git could not sign the new commit: {error}") from None
    if read_commit(repo, copy).header("author") != commit.header("author"):
        raise CommitwrightError(f"git cannot sign {commit.id[:8]} without altering the spelling of its author")
    return copy


def _exchange(repo: Repo, sent: bytes, *args: str) -> bytes:
    process = repo.start(*args, stdin=subprocess.PIPE)
    output, complaint = process.communicate(sent)
    if process.returncode:
        raise failure(complaint)
    return output
