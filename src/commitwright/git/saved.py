"""Messages that are not committed yet. Each has a file of its own, so that none ever takes the place of another."""

import json
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.git.flags import CommitFlags
from commitwright.git.message_file import cleanup_for, commit_encoding, decode, encode
from commitwright.git.repo import Repo
from commitwright.git.staged import Pending
from commitwright.store import fingerprint

_ID_CHARS = 12


@dataclass(frozen=True)
class Origin:
    """What a message was written for."""

    change: str
    base: str | None
    paths: list[str]
    hint: str
    previous: str
    """The message that git had prepared."""


@dataclass(frozen=True)
class Saved:
    path: Path
    text: str
    edited: bool
    origin: Origin | None
    """None for a file without a record, whose name is all that is known of it."""

    @property
    def change(self) -> str:
        return self.path.name[:_ID_CHARS]

    @property
    def hint(self) -> str:
        return self.origin.hint if self.origin else ""


def change_id(pending: Pending) -> str:
    return fingerprint(pending.base, pending.patch)[:_ID_CHARS]


@dataclass(frozen=True)
class SavedMessages:
    repo: Repo
    flags: CommitFlags

    @property
    def folder(self) -> Path:
        return self.repo.common_dir / "commitwright" / "messages"

    def all(self) -> list[Saved]:
        """The newest first."""
        paths = sorted(self.folder.glob("*.txt"), key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)
        return [saved for saved in map(self.read, paths) if saved.text.strip()]

    def add(self, text: str, origin: Origin, *, to_edit: bool = False) -> Path:
        """An editor works on the very file, so whatever it has written outlasts a crash."""
        encoding = commit_encoding(self.repo)
        try:
            content = encode(text, encoding)
        except CommitwrightError:
            if not to_edit:
                raise
            content = encode(text, encoding, "replace")  # the editor is where such a character can be put right
        names = (self.folder / f"{origin.change}-{stamp}.txt" for stamp in count(time.time_ns()))
        path = next(name for name in names if not name.exists())  # the clock of Windows ticks slowly
        record = {"format": 1, "encoding": encoding, "unedited": text if to_edit else None, "origin": asdict(origin)}
        disk.write(path.with_suffix(".json"), json.dumps(record))
        with disk.replacing(path) as partial:
            partial.write_bytes(content)
        return path

    def read(self, path: Path) -> Saved:
        """An edited file keeps its comments, and loses them here."""
        content = path.read_bytes()
        with suppress(OSError, ValueError, LookupError, TypeError):
            record = json.loads(path.with_suffix(".json").read_bytes())
            saved = Saved(path, decode(content, record["encoding"]), False, Origin(**record["origin"]))
            if record["unedited"] is None:
                return saved
            cleanup = cleanup_for(self.repo, self.flags, record["unedited"])
            return replace(saved, text=cleanup.after_editor(saved.text, record["unedited"]), edited=True)
        return Saved(path, cleanup_for(self.repo, self.flags).without_notes(decode(content, "UTF-8")), True, None)

    def remove(self, path: Path) -> None:
        path.unlink(missing_ok=True)
        path.with_suffix(".json").unlink(missing_ok=True)
