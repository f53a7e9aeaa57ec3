"""Streams commits and their patches out of a repository."""

import math
import subprocess
import sys
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple

from commitwright.git.repo import PATCH_OPTIONS, Repo, failure

WINDOW = 1000
"""How many of the newest ancestors are read."""
MAX_PATCH_BYTES = 32 << 20
_ENTRIES = ("rev-list", "--no-commit-header", "--format=%x00%H%n%P%n%an <%ae>%n%ct%n%B")
_NO_WALK = "--no-walk=unsorted"
_PATCHES = ("diff-tree", "--root", "--always", "--format=%x00", *PATCH_OPTIONS)
_BLOCK = 1 << 16
_IDS_A_COMMAND = 500
# This many ids fit in a pipe, so writing them never waits for git. On Windows a pipe holds 4 KB.
_BATCH = 60 if sys.platform == "win32" else 200


class Entry(NamedTuple):
    id: str
    parents: tuple[str, ...]
    author: str
    time: int
    message: str


def window_command(base: str) -> tuple[str, ...]:
    return "rev-list", f"--max-count={WINDOW}", base, "--"


def prefetch_history(repo: Repo, base: str) -> None:
    """Starts to read the window, and `base` itself, which is usually the one commit that the index lacks."""
    repo.prefetch(*window_command(base))
    repo.prefetch(*_PATCHES, base, "--")
    repo.prefetch(*_ENTRIES, _NO_WALK, base, "--")


def entries(repo: Repo, *selection: str) -> Generator[Entry, None, None]:
    """The commits that `git rev-list` selects, in its order."""
    with repo.start(*_ENTRIES, *selection, "--") as process:
        for record in filter(None, _records(process)):
            commit, parents, author, stamp, message = (record + b"\n").decode(errors="replace").split("\n", 4)
            yield Entry(commit, tuple(parents.split()), author, int(stamp or 0), message.strip())
        if process.wait():
            raise failure(process.communicate()[1])


def entries_of(repo: Repo, commits: Sequence[str]) -> Iterator[Entry]:
    """These commits, in this order. Reads no further than it is asked to."""
    for start in range(0, len(commits), _IDS_A_COMMAND):
        yield from entries(repo, _NO_WALK, *commits[start : start + _IDS_A_COMMAND])


def patches(
    repo: Repo, commits: Sequence[str], deadline: float = math.inf, max_bytes: int = MAX_PATCH_BYTES
) -> Generator[tuple[str, str | None], None, None]:
    """Each non-merge commit with its patch, in order; None where the patch is too large or cannot be read.

    Stops early at the deadline, a time of `time.monotonic`.
    """
    shallow = repo.common_dir / "shallow"
    # Git shows the oldest commit of a shallow clone as adding every file, which its author never did.
    cut_off = set(shallow.read_text().split()) if shallow.exists() else set()
    done = 0
    while done < len(commits):
        batch = commits[done : done + _BATCH]
        with closing(_diff_tree(repo, batch, max_bytes)) as stream:
            for commit, patch in zip(batch, stream, strict=False):
                done += 1
                yield commit, None if commit in cut_off else patch
                if time.monotonic() > deadline:
                    return


def _diff_tree(repo: Repo, commits: Sequence[str], max_bytes: int) -> Generator[str | None, None, None]:
    """Patches for a prefix of the commits: git gives up at a missing object, and we do at an oversized patch."""
    with _start_diff_tree(repo, commits) as process:
        try:
            # A patch is whole only once the next has begun, or git has ended well.
            held, whole = None, 0
            for record in _records(process, max_bytes):
                if held is not None:
                    yield _text(held)
                    whole += 1
                if (held := record) is None:
                    yield None
                    return
            if not process.wait():
                yield None if held is None else _text(held)
            elif not whole:
                yield None if len(commits) == 1 else next(_diff_tree(repo, commits[:1], max_bytes))
        finally:
            process.kill()


def _start_diff_tree(repo: Repo, commits: Sequence[str]) -> "subprocess.Popen[bytes]":
    if len(commits) == 1:
        return repo.start(*_PATCHES, commits[0], "--")  # in this form it can be prefetched
    process = repo.start(*_PATCHES, "--stdin", stdin=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdin
    process.stdin.write("".join(f"{commit}\n" for commit in commits).encode())
    process.stdin.close()
    return process


def _text(record: bytes) -> str:
    return record.decode(errors="replace").strip("\n")


def _records(process: "subprocess.Popen[bytes]", max_bytes: float = math.inf) -> Iterator[bytes | None]:
    """Splits at each NUL that starts a line, which no patch or message has. An oversized record is a final None."""
    assert process.stdout
    record, started, last = bytearray(), False, b"\n"
    while block := process.stdout.read(_BLOCK):
        first, *rest = (last + block).split(b"\n\0")
        record += first[1:]
        for piece in rest:
            if started:
                yield bytes(record)
            record, started = bytearray(piece), True
        if len(record) > max_bytes:
            yield None
            return
        last = block[-1:]
    if started:
        yield bytes(record)
