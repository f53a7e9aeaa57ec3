"""Commits several trees in a row, or none of them.

Each is committed by `git commit` from a copy of the index, so the user's hooks and settings apply, and all that
changes is where the branch points. Moving it back undoes any number of the commits.
"""

import os
import shlex
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from commitwright.errors import CommitwrightError
from commitwright.git import staged, trees
from commitwright.git.flags import CommitFlags
from commitwright.git.message_file import cleanup_for, commit_encoding, encode
from commitwright.git.prepared import git_path
from commitwright.git.repo import Repo
from commitwright.git.snapshot import Snapshot

_OPERATIONS = {"MERGE_HEAD": "merge", "CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}
_COMMIT_HOOKS = ("pre-commit", "prepare-commit-msg", "commit-msg", "post-commit")
_STDERR = 2


class Step(NamedTuple):
    tree: str
    message: str


def staged_comparison(repo: Repo) -> trees.Comparison:
    """Refuses a change that git itself has to commit in one piece."""
    for name, operation in _OPERATIONS.items():
        if git_path(repo, name).exists():
            raise CommitwrightError(f"a {operation} is in progress, which makes one commit: finish or abort it first")
    return trees.compare(repo, staged.staged(repo).base, trees.staged_tree(repo))


class Series:
    def __init__(self, repo: Repo, change: trees.Comparison, flags: CommitFlags, notify: Callable[[str], None]) -> None:
        self._repo, self._change, self._flags, self._notify = repo, change, flags, notify
        self._branch = self._current_branch()
        self._made: list[str] = []

    @property
    def undo(self) -> str:
        """A shell command that works after any number of the commits."""
        base = self._change.base
        return f"git reset --soft {base}" if base else f"git update-ref -d {shlex.quote(self._branch)}"

    def commit(self, steps: Sequence[Step]) -> list[str]:
        """Gives the new commits."""
        repo = self._repo
        if steps[-1].tree != self._change.tree:
            raise CommitwrightError("the plan does not add up to the staged change; nothing was committed")
        if not self._is_at_tip() or trees.staged_tree(repo) != self._change.tree:
            raise CommitwrightError("the change was altered while it was being planned; nothing was committed")
        # Hook managers put unstaged edits aside while they run, and cannot bring them back if they are killed.
        has_hooks = any(os.access(git_path(repo, f"hooks/{name}"), os.X_OK) for name in _COMMIT_HOOKS)
        files = Snapshot(repo, self._change) if has_hooks else None
        self._notify(f"if this is killed, restore with: {self.undo}" + (f" && {files.restore}" if files else ""))
        try:
            for number, step in enumerate(steps, 1):
                self._commit(step, f"commit {number} of {len(steps)}")
        except BaseException:
            self._roll_back(steps)
            raise
        finally:
            if files and not files.is_current():
                self._notify(f"files were changed while the hooks ran. To have them as before: {files.restore}")
        return self._made

    @property
    def _tip(self) -> str | None:
        return self._made[-1] if self._made else self._change.base

    def _commit(self, step: Step, name: str) -> None:
        repo, arguments = self._repo, self._flags.arguments
        if not self._is_at_tip():
            raise CommitwrightError(f"something else moved the branch before {name}")
        if cleanup_for(repo, self._flags, step.message).would_drop_lines(step.message, edited=bool(self._flags.edit)):
            arguments += ("--cleanup=scissors",)
        with trees.index_copy(repo) as scratch:
            scratch.run("read-tree", "--reset", "-i", step.tree)
            message = Path(scratch.env["GIT_INDEX_FILE"]).with_name("message")
            message.write_bytes(encode(f"{step.message}\n", commit_encoding(repo)))
            command = ["git", "commit", "--file", str(message), *arguments]
            status = subprocess.run(command, env={**os.environ, **scratch.env}, stdout=_STDERR).returncode
        if status:
            raise CommitwrightError(f"git or a hook rejected {name}")
        if not (commit := self._child_of_tip()):
            raise CommitwrightError(f"git did not add {name} to the branch as its only new commit")
        self._made.append(commit)
        if self._tree_of(commit) != step.tree:
            raise CommitwrightError(
                f"a hook changed the content of {name}. Stage what it changed and split again;"
                " if it stages whole files, keep each file in one commit, or add `-- --no-verify`"
            )

    def _roll_back(self, steps: Sequence[Step]) -> None:
        """A commit that is not ours stays on the branch."""
        unnoted = self._child_of_tip()  # an interrupt can come just after git has committed
        if unnoted and self._tree_of(unnoted) in (step.tree for step in steps[len(self._made) :][:1]):
            self._made.append(unnoted)
        if not self._is_at_tip():
            self._notify(f"the branch has moved, and is left as it is. To go back to the start: {self.undo}")
            return
        if self._made:
            target = ("HEAD", self._change.base) if self._change.base else ("-d", self._branch)
            self._repo.run("update-ref", "-m", "commitwright split: rolled back", *target, self._made[-1])
        self._notify("nothing was committed, and the change is still staged")

    def _current_branch(self) -> str:
        return self._repo.ask("symbolic-ref", "--quiet", "HEAD") or "HEAD"

    def _is_at_tip(self) -> bool:
        return self._current_branch() == self._branch and self._repo.resolve("HEAD") == self._tip

    def _child_of_tip(self) -> str | None:
        commit, *parents = (self._repo.ask("rev-list", "--parents", "--max-count=1", "HEAD", "--") or "").split(" ")
        return commit if commit and parents == ([self._tip] if self._tip else []) else None

    def _tree_of(self, commit: str) -> str:
        return self._repo.run("rev-parse", f"{commit}^{{tree}}")
