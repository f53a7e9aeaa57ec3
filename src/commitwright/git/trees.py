"""The staged change as two trees, and the trees that lie between them. The user's index is only ever copied."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from commitwright.git.prepared import git_path
from commitwright.git.repo import PATCH_OPTIONS, Repo, failure
from commitwright.git.staged import Pending, decoded

_ABSENT = "000000"


class Version(NamedTuple):
    path: bytes
    mode: str
    object_id: str

    @property
    def exists(self) -> bool:
        return self.mode != _ABSENT


class FilePair(NamedTuple):
    old: Version
    new: Version
    changes_type: bool
    """As from a file to a link. Git's patch shows that as a deletion and an addition."""


@dataclass(frozen=True)
class Comparison:
    base: str | None
    """None before the first commit."""
    tree: str
    pairs: tuple[FilePair, ...]
    """In the order of the patch."""
    pending: Pending


def compare(repo: Repo, base: str | None, tree: str) -> Comparison:
    sides = (base or repo.run("hash-object", "-t", "tree", os.devnull), tree, "--")
    patch = decoded(output(repo, "diff-tree", *PATCH_OPTIONS, *sides))
    fields = iter(output(repo, "diff-tree", "-r", "-z", "-M", "--ignore-submodules=none", *sides).split(b"\0")[:-1])
    pairs = []
    for record in fields:
        old_mode, new_mode, old_id, new_id, status = record[1:].decode().split()
        old = Version(next(fields), old_mode, old_id)
        new = Version(next(fields) if status.startswith("R") else old.path, new_mode, new_id)
        pairs.append(FilePair(old, new, status == "T"))
    return Comparison(base, tree, tuple(pairs), Pending(patch, base, ("diff-tree", *sides)))


def staged_tree(repo: Repo) -> str:
    with index_copy(repo) as scratch:
        return scratch.run("write-tree")


def tree_with(repo: Repo, base: str | None, pairs: Iterable[FilePair]) -> str:
    """The tree of `base` after these changes."""
    lines = []
    for old, new, _ in pairs:
        removed = [old._replace(mode=_ABSENT)] if old.path != new.path else []
        lines += [f"{mode} {object_id}\t".encode() + path + b"\0" for path, mode, object_id in (*removed, new)]
    with index_copy(repo) as scratch:
        scratch.run("read-tree", base or "--empty")
        output(scratch, "update-index", "-z", "--index-info", stdin=b"".join(lines))
        return scratch.run("write-tree")


def partly_changed(repo: Repo, pair: FilePair, starts: Sequence[tuple[int, int]], taken: Sequence[bool]) -> FilePair:
    """Cuts both versions into pieces, and takes each piece from the new one or the old one.

    `starts` has the number of old and of new lines before each piece. No patch is applied, so none can fail to fit.
    """
    old, new = (_lines(output(repo, "cat-file", "blob", version.object_id)) for version in (pair.old, pair.new))
    bounds = pairwise([(0, 0), *starts[1:], (len(old), len(new))])
    content = b"".join(
        line
        for ((old_start, new_start), (old_end, new_end)), is_taken in zip(bounds, taken, strict=True)
        for line in (new[new_start:new_end] if is_taken else old[old_start:old_end])
    )
    object_id = output(repo, "hash-object", "-w", "--stdin", stdin=content).decode().strip()
    return pair._replace(new=pair.new._replace(object_id=object_id))


def paths_by_commit(repo: Repo, base: str | None, count: int) -> list[list[str]]:
    """The paths that each of the newest commits changed. History that a partial clone lacks is left out."""
    commits = output(repo, "rev-list", "--no-merges", f"--max-count={count}", base, "--") if base else b""
    options = ("--stdin", "-r", "--name-only", "--no-renames", "--format=%x00")
    listed = repo.start("diff-tree", *options, stdin=subprocess.PIPE).communicate(commits)[0].decode(errors="replace")
    return [record.strip("\n").split("\n") for record in listed.split("\0")[1:]]


@contextmanager
def index_copy(repo: Repo) -> Iterator[Repo]:
    """A copy keeps what git knows about each file, such as its time and whether a sparse checkout leaves it out."""
    with tempfile.TemporaryDirectory(prefix="commitwright-") as folder:
        copy = Path(folder, "index").absolute()
        if (index := git_path(repo, "index")).exists():
            shutil.copy2(index, copy)
        yield Repo(repo.path, {**repo.env, "GIT_INDEX_FILE": str(copy)})


def output(repo: Repo, *args: str, stdin: bytes = b"") -> bytes:
    process = repo.start(*args, stdin=subprocess.PIPE)
    written, complaint = process.communicate(stdin)
    if process.returncode:
        raise failure(complaint)
    return written


def _lines(content: bytes) -> list[bytes]:
    """As git counts them: a lone carriage return ends none."""
    *ended, last = content.split(b"\n")
    return [*(line + b"\n" for line in ended), last]
