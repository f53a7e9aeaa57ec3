"""The change that a message is wanted for: staged, being amended, or between two revisions."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.git.history import MAX_PATCH_BYTES, entries, prefetch_history
from commitwright.git.repo import COMMON_DIR, PATCH_OPTIONS, Repo, failure

_MAX_MESSAGES = 50
_ALL_LINES = 10_000_000
_BRANCH = ("symbolic-ref", "--quiet", "--short", "HEAD")
_AUTHOR = ("var", "GIT_AUTHOR_IDENT")


@dataclass(frozen=True)
class Pending:
    patch: str
    base: str | None
    """The newest commit that may serve as an example; None before the first commit."""
    command: tuple[str, ...] = ()
    """The git command that compared the two sides; empty for a diff that was handed in."""
    messages: tuple[str, ...] = ()
    """Those of a range's commits, oldest first."""


def open_repo(folder: Path) -> Repo:
    return Repo((folder / Repo(folder).run("rev-parse", "--show-cdup")).resolve())


def read_change(
    folder: Path, *, diff: bytes | None = None, amend: bool = False, tracked: bool = False, revisions: str | None = None
) -> tuple[Repo | None, Pending]:
    """The staged change, unless another is asked for. A `diff` needs no repository."""
    if amend + bool(revisions) + (diff is not None) > 1:
        raise CommitwrightError("give only one of a diff, revisions and amend")
    if diff is None:
        repo = open_repo(folder)
        return repo, between(repo, revisions) if revisions else staged(repo, amend=amend, tracked=tracked)
    patch = _as_git_wrote(decoded(diff))
    try:
        repo = open_repo(folder)
    except CommitwrightError:
        if not folder.is_dir():
            raise
        return None, Pending(patch, None)
    return repo, Pending(patch, repo.resolve("HEAD"))


def staged(repo: Repo, *, amend: bool = False, tracked: bool = False) -> Pending:
    """With `tracked`, what `git commit -a` would commit."""
    base = repo.resolve("HEAD^" if amend else "HEAD")
    if amend and base is None:
        base = _parent(repo, _commit(repo, "HEAD"))
    where = ("--ita-invisible-in-index", "--cached") if not tracked else ()
    command = ("diff-index", *where, base or _empty_tree(repo), "--")
    patch = _patch(repo, *command)
    if (tracked or "* Unmerged path " in patch) and repo.run("ls-files", "--unmerged"):
        raise CommitwrightError("there are unresolved conflicts: resolve them and run `git add`")
    if not patch:
        nothing = "no tracked file has changed" if tracked else "nothing is staged"
        raise CommitwrightError("the amended commit would be empty" if amend else f"{nothing}: run `git add` first")
    return Pending(patch, base, command)


def between(repo: Repo, revisions: str) -> Pending:
    base, tip = ends(repo, revisions)
    command = ("diff-tree", base or _empty_tree(repo), tip, "--")
    if not (patch := _patch(repo, *command)):
        raise CommitwrightError(f"{revisions} changes nothing")
    commits = entries(repo, "--no-merges", f"--max-count={_MAX_MESSAGES}", tip, *([f"^{base}"] if base else []))
    return Pending(patch, base, command, tuple(reversed([commit.message for commit in commits])))


def with_full_context(repo: Repo, pending: Pending, paths: Iterable[str]) -> str:
    """The patch of these paths with each file whole around its changes, cut off at MAX_PATCH_BYTES."""
    command, *sides = pending.command
    literal = Repo(repo.path, {**repo.env, "GIT_LITERAL_PATHSPECS": "1"})
    with literal.start(command, *PATCH_OPTIONS, f"--unified={_ALL_LINES}", *sides, *paths) as process:
        assert process.stdout
        patch = process.stdout.read(MAX_PATCH_BYTES)
        if len(patch) == MAX_PATCH_BYTES:
            process.kill()
        elif process.wait():
            raise failure(process.communicate()[1])
    return decoded(patch)


def summary(repo: Repo, pending: Pending, width: int, most_files: int) -> str:
    """As `git diff --stat` prints it."""
    command, *sides = pending.command
    return repo.run(command, "-M", "--no-color", f"--stat={width}", f"--stat-count={most_files}", *sides)


def ends(repo: Repo, revisions: str) -> tuple[str | None, str]:
    """The base and tip of one commit, or of what B adds in `A..B`."""
    first, dots, last = revisions.replace("...", "..").partition("..")
    if not dots:
        tip = _commit(repo, first)
        return _parent(repo, tip), tip
    start, tip = _commit(repo, first or "HEAD"), _commit(repo, last or "HEAD")
    if (base := repo.ask("merge-base", start, tip)) is None:
        raise CommitwrightError(
            f"the two ends of {revisions} share no history; a shallow clone needs `git fetch --unshallow`"
        )
    return base, tip


def branch(repo: Repo) -> str:
    return repo.ask(*_BRANCH) or ""


def author(repo: Repo) -> str:
    return repo.ask(*_AUTHOR) or ""


def prefetch_context(repo: Repo, pending: Pending) -> None:
    """Starts the commands that looking the change up in the history will need."""
    if pending.base:
        prefetch_history(repo, pending.base)
    for command in (_BRANCH, COMMON_DIR, _AUTHOR):
        repo.prefetch(*command)


def _as_git_wrote(patch: str) -> str:
    """Undoes what a terminal or an editor did to a whole diff, as its first line shows. Content keeps its own."""
    first = re.split("(\r\n?|\n)", patch, maxsplit=1)
    patch = patch.replace(first[1], "\n") if first[1:] else patch
    return re.sub(r"\x1b\[[0-9;]*m", "", patch) if "\x1b" in first[0] else patch


def _commit(repo: Repo, revision: str) -> str:
    if (commit := repo.resolve(revision)) is None:
        raise CommitwrightError(f"there is no commit '{revision}'")
    return commit


def _parent(repo: Repo, commit: str) -> str | None:
    parent = repo.resolve(f"{commit}^")
    if parent is None and "\nparent " in repo.run("cat-file", "commit", commit).partition("\n\n")[0]:
        raise CommitwrightError("this shallow clone lacks the commit's parent: run `git fetch --deepen=1`")
    return parent


def _empty_tree(repo: Repo) -> str:
    return repo.run("hash-object", "-t", "tree", "--stdin")


def _patch(repo: Repo, command: str, *args: str) -> str:
    # Unlike history, the change itself is worth a download in a partial clone.
    with Repo(repo.path, {"GIT_NO_LAZY_FETCH": "0"}).start(command, *PATCH_OPTIONS, *args) as process:
        assert process.stdout
        patch = process.stdout.read(MAX_PATCH_BYTES + 1)
        if len(patch) > MAX_PATCH_BYTES:
            process.kill()
        elif process.wait():
            raise failure(process.communicate()[1])
    return decoded(patch)


def decoded(patch: bytes) -> str:
    if len(patch) > MAX_PATCH_BYTES:
        raise CommitwrightError(f"the diff is over the limit of {MAX_PATCH_BYTES >> 20} MB: commit it in parts")
    return patch.decode("utf-8-sig", errors="replace")
