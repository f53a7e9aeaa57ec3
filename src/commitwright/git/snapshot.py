"""Stores the files of the working tree that a commit hook may overwrite, and gives the command that restores them."""

import os
import shlex
import shutil
from pathlib import Path

from commitwright.git import trees
from commitwright.git.prepared import git_path
from commitwright.git.repo import Repo


class Snapshot:
    """Of the tracked files, and of those that the change stops tracking, since its earlier commits still have them.

    Its own index makes git rewrite only the files that were touched since. The others may hold what git does not
    store, such as their line endings or all that a filter takes out.
    """

    def __init__(self, repo: Repo, change: trees.Comparison) -> None:
        self._repo, self._change = repo, change
        self._index = git_path(repo, "commitwright/split-index").absolute()
        self._index.parent.mkdir(exist_ok=True)
        with trees.index_copy(repo) as scratch:
            self._tree = self._store(scratch)
            self._note_absent_files(scratch)
            shutil.copy2(scratch.env["GIT_INDEX_FILE"], self._index)

    @property
    def restore(self) -> str:
        return f"GIT_INDEX_FILE={shlex.quote(self._index.as_posix())} git restore --source={self._tree} --worktree :/"

    def is_current(self) -> bool:
        with trees.index_copy(self._repo) as scratch:
            return self._store(scratch) == self._tree

    def _store(self, scratch: Repo) -> str:
        scratch.run("update-index", "-q", "--really-refresh")  # sees edits to files that are assumed unchanged
        untracked = [old.path for old, new, _ in self._change.pairs if old.path != new.path or not new.exists]
        on_disk = b"".join(path + b"\0" for path in untracked if self._path(path).is_file())
        lenient = ("-c", "core.safecrlf=false")
        trees.output(scratch, *lenient, "add", "--update")
        trees.output(scratch, *lenient, "update-index", "--add", "--replace", "-z", "--stdin", stdin=on_disk)
        return scratch.run("write-tree")

    def _note_absent_files(self, scratch: Repo) -> None:
        """`git restore` deletes a file that a hook brought back only if the index lists it."""
        entries = []
        for start in filter(None, (self._change.base, self._change.tree)):
            fields = trees.output(scratch, "diff-tree", "-r", "-z", "--diff-filter=D", start, self._tree).split(b"\0")
            for record, path in zip(fields[::2], fields[1::2], strict=False):
                mode, _, object_id, *_ = record.removeprefix(b":").split()
                if not os.path.lexists(self._path(path)):
                    entries.append(b"%s %s\t%s\0" % (mode, object_id, path))
        trees.output(scratch, "update-index", "-z", "--index-info", stdin=b"".join(entries))

    def _path(self, path: bytes) -> Path:
        return self._repo.path / os.fsdecode(path)
