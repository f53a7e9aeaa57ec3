"""The messages that a user has edited for existing commits. They are kept until a commit has them."""

from dataclasses import dataclass
from pathlib import Path

from commitwright import disk
from commitwright.git import porcelain
from commitwright.git.flags import read_flags
from commitwright.git.message_file import cleanup_for, decode, encode
from commitwright.git.repo import Repo


@dataclass(frozen=True)
class EditedMessages:
    repo: Repo

    def read(self, commit: str) -> str:
        """Empty if there is none, or if the editor saved no change."""
        edited, offered = (decode(path.read_bytes(), "UTF-8") if path.exists() else "" for path in self._paths(commit))
        return (
            "" if edited == offered else cleanup_for(self.repo, read_flags(()), offered).after_editor(edited, offered)
        )

    def edit(self, commit: str, message: str) -> str:
        """The editor works on the file that is kept, so whatever it has saved outlasts a crash."""
        if message != self.read(commit):
            for path in self._paths(commit):
                with disk.replacing(path) as partial:
                    partial.write_bytes(encode(message, "UTF-8"))
        edited, offered = self._paths(commit)
        porcelain.edit(self.repo, edited)
        return message if edited.read_bytes() == offered.read_bytes() else self.read(commit)

    def remove(self, commit: str) -> None:
        for path in self._paths(commit):
            path.unlink(missing_ok=True)

    def _paths(self, commit: str) -> tuple[Path, Path]:
        """The edited text, and the one that was offered, whose lines are never taken for comments."""
        folder = self.repo.common_dir / "commitwright" / "reword"
        return folder / f"{commit}.txt", folder / f"{commit}.offered"
