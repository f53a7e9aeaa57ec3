"""Gives a branch's commits new messages.

The new commits are written beside the old ones, and then the branch moves in one step. Their trees are the same, so the
index and the working tree are never involved, and an interruption leaves either the old branch or the new one.
"""

import shlex
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass

from commitwright.errors import CommitwrightError
from commitwright.git import staged
from commitwright.git.commit_object import Commit, read_commit, write_copy
from commitwright.git.prepared import git_path
from commitwright.git.repo import Repo, failure, finish

MAX_COMMITS = 100
MAX_LATER_COMMITS = 1000

_BRANCHES = "refs/heads/"
_OPERATIONS = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase or `git am`",
    "MERGE_HEAD": "a merge",
    "CHERRY_PICK_HEAD": "a cherry-pick",
    "REVERT_HEAD": "a revert",
    "sequencer": "a cherry-pick or revert",
    "BISECT_START": "a bisection",
}


@dataclass(frozen=True)
class Selection:
    ref: str
    """The branch that will move, or `HEAD` if that is detached."""
    base: str | None
    commits: tuple[Commit, ...]
    """Those of the range, oldest first."""
    later: tuple[Commit, ...]
    """Those between the range and the end of the branch. They keep their messages."""

    @property
    def branch(self) -> str:
        return self.ref.removeprefix(_BRANCHES)

    @property
    def tip(self) -> str:
        return (self.later or self.commits)[-1].id


def select(repo: Repo, revisions: str, *, root: bool, force: bool) -> Selection:
    """With `root`, `revisions` is one commit, and stands for it and all before it."""
    if root and ".." in revisions:
        raise CommitwrightError("--root takes one commit, such as HEAD, and no range")
    repo = _unreplaced(repo)
    base, end = staged.ends(repo, revisions)
    base = None if root else base
    ref = _ref_to_move(repo, revisions.rpartition("..")[2].removeprefix(".") or "HEAD")
    if not (root or ".." in revisions) and ref != _ref_to_move(repo, "HEAD"):
        # To someone who knows `git rebase -i main`, this means the commits after main.
        raise CommitwrightError(
            f"{revisions} is another branch: give {revisions}..HEAD for the commits after it,"
            f" or {revisions}^..{revisions} for its last one"
        )
    _refuse_if_busy(repo, ref)
    tip = repo.run("rev-parse", "--verify", ref)
    if repo.ask("merge-base", "--is-ancestor", end, tip) is None:
        raise CommitwrightError(f"{end[:8]} is not on the current branch: end the range with its branch's name")
    chosen = _line(repo, base, end, MAX_COMMITS, "in the range")
    if not chosen:
        raise CommitwrightError(f"there are no commits in {revisions}")
    staged.ends(repo, chosen[0])  # refuses the oldest commit of a shallow clone, whose copy would have no parent here
    later = _line(repo, end, tip, MAX_LATER_COMMITS, "after the range")
    if not force and (remotes := refs_with(repo, chosen[0], "refs/remotes")):
        raise CommitwrightError(
            f"{remotes[-1]} already has {chosen[0][:8]}, and others may have built on it."
            f" Give a range of unpushed commits, such as {remotes[-1]}..HEAD, or pass --force"
        )
    commits, following = (tuple(read_commit(repo, commit) for commit in ids) for ids in (chosen, later))
    return Selection(ref, base, commits, following)


def write_copies(repo: Repo, selection: Selection, messages: Mapping[str, str]) -> dict[str, str]:
    """The new id of each commit from the first that has a new message."""
    copies: dict[str, str] = {}
    for commit in (*selection.commits, *selection.later):
        if copies or commit.id in messages:
            parent, message = commit.header("parent"), messages.get(commit.id, commit.message)
            copies[commit.id] = write_copy(repo, commit, copies.get(parent, parent), message)
    return copies


def undo_command(selection: Selection, copies: Mapping[str, str]) -> str:
    """It names both ends, so git refuses it once the branch has further commits that it would drop."""
    detached = ["--no-deref"] * (selection.ref == "HEAD")
    return shlex.join(["git", "update-ref", *detached, selection.ref, selection.tip, copies[selection.tip]])


def move_branch(repo: Repo, selection: Selection, copies: Mapping[str, str]) -> None:
    """Fails if the branch is no longer where it was when it was selected."""
    _refuse_if_busy(repo, selection.ref)
    is_attached_now = selection.ref == "HEAD" and staged.branch(repo)
    if is_attached_now or repo.resolve(selection.ref) != selection.tip:
        raise CommitwrightError(f"{selection.branch} has moved since its commits were read")
    _copy_notes(repo, copies)
    detached = ["--no-deref"] * (selection.ref == "HEAD")
    move = (*detached, selection.ref, copies[selection.tip], selection.tip)
    # In a session of its own, git outlives a signal to our process group, and so leaves no lock file behind.
    finish(repo.start("update-ref", "--create-reflog", "-m", "commitwright reword", *move, start_new_session=True))


def refs_with(repo: Repo, commit: str, *folders: str) -> list[str]:
    layout = "--format=%(if)%(symref)%(then)%(else)%(refname:short)%(end)"
    return repo.run("for-each-ref", layout, "--contains", commit, *folders).split()


def _unreplaced(repo: Repo) -> Repo:
    """A copy of what `git replace` shows in a commit's place would make the replacement permanent."""
    return Repo(repo.path, {**repo.env, "GIT_NO_REPLACE_OBJECTS": "1"})


def _ref_to_move(repo: Repo, end: str) -> str:
    named = repo.ask("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", end) or ""
    return named if named.startswith(_BRANCHES) else repo.ask("symbolic-ref", "--quiet", "HEAD") or "HEAD"


def _line(repo: Repo, start: str | None, end: str, limit: int, where: str) -> list[str]:
    """The commits after `start`, oldest first."""
    listing = repo.run(
        "rev-list", "--parents", f"--max-count={limit + 1}", end, *([f"^{start}"] if start else []), "--"
    )
    rows = [row.split() for row in listing.splitlines()]
    if merge := next((commit for commit, *parents in rows if len(parents) > 1), None):
        raise CommitwrightError(f"there is a merge {where}, which cannot be rewritten: start after it, {merge[:8]}..")
    if len(rows) > limit:
        raise CommitwrightError(f"there may be {limit} commits {where} at most")
    return [row[0] for row in reversed(rows)]


def _refuse_if_busy(repo: Repo, ref: str) -> None:
    for name, operation in _OPERATIONS.items():
        if git_path(repo, name).exists():
            raise CommitwrightError(f"{operation} is in progress: finish or abort it first")
    if ref == "HEAD":
        return
    branch = ref.removeprefix(_BRANCHES)
    # A worktree that is rebasing a branch has a detached HEAD, and so is not listed as having it checked out.
    for pattern in ("rebase-*/head-name", "worktrees/*/rebase-*/head-name"):
        if any(path.read_text(errors="replace").strip() == ref for path in repo.common_dir.glob(pattern)):
            raise CommitwrightError(f"{branch} is being rebased in another worktree: finish or abort that first")
    worktree = repo.run("for-each-ref", "--format=%(worktreepath)", ref)
    is_bare = repo.run("rev-parse", "--is-bare-repository") == "true"
    if worktree and not is_bare and repo.ask("symbolic-ref", "--quiet", "HEAD") != ref:
        raise CommitwrightError(f"{branch} is checked out in {worktree}: run the command there")


def _copy_notes(repo: Repo, copies: Mapping[str, str]) -> None:
    """The old commits keep theirs, so undoing needs nothing more."""
    every_ref = {"GIT_NOTES_REWRITE_REF": "refs/notes/*", "GIT_NOTES_REWRITE_MODE": "overwrite"}
    process = Repo(repo.path, {**repo.env, **every_ref}).start(
        "notes", "copy", "--for-rewrite=rebase", stdin=subprocess.PIPE, start_new_session=True
    )
    complaint = process.communicate("".join(f"{old} {new}\n" for old, new in copies.items()).encode())[1]
    if process.returncode:
        raise failure(complaint)
