"""A model's latest messages, so that another try at the same commit pays for no second request."""

import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from commitwright import disk
from commitwright.conventions.hints import redact_hint
from commitwright.engine.inputs import Inputs
from commitwright.engine.session import Session
from commitwright.engine.suggestion import Suggestion
from commitwright.git.staged import Pending

REUSED = "the model wrote this at your last try"

_MOST_KEPT = 20
_KEPT_FOR_SECONDS = 7 * 24 * 3600
_WITHOUT_EFFECT = ("api_key", "timeout")


class RecentMessages:
    """Only a cache: a file that cannot be read or written costs a request, and is no error."""

    def __init__(self, session: Session, pending: Pending) -> None:
        self._session, self._pending = session, pending

    def find(self, inputs: Inputs) -> Suggestion | None:
        """It may have fewer messages than the options ask for."""
        with suppress(OSError, ValueError, LookupError, TypeError):
            if (folder := self._folder()) and folder.exists() and _is_recent(path := folder / self._name(inputs)):
                record = json.loads(path.read_bytes())
                messages = tuple(record["messages"][: inputs.options.count])
                if messages and all(isinstance(message, str) for message in messages):
                    return Suggestion(messages, notes=tuple(record["notes"]), sure=record["sure"])
        return None

    def keep(self, inputs: Inputs, suggestion: Suggestion) -> None:
        """Stores neither the diff nor the prompt, and no message with a secret, which an amended one may bring."""
        folder, repo = self._folder(), self._session.repo
        if not (folder and repo) or inputs.options.feedback:
            return
        texts = (*suggestion.messages, *suggestion.notes)
        if any(redact_hint(text, lambda name: bool(repo.resolve(name))) != text for text in texts):
            return
        record = {"messages": suggestion.messages, "notes": suggestion.notes, "sure": suggestion.sure}
        with suppress(OSError):
            with disk.replacing(folder / self._name(inputs), f".{os.getpid()}") as partial:
                partial.write_bytes(json.dumps(record).encode())
            newest_first = sorted(folder.iterdir(), key=lambda path: path.stat().st_mtime_ns, reverse=True)
            for place, path in enumerate(newest_first):
                if place >= _MOST_KEPT or not _is_recent(path):
                    path.unlink()

    def forget(self, inputs: Inputs) -> None:
        with suppress(OSError):
            if folder := self._folder():
                (folder / self._name(inputs)).unlink()

    def _folder(self) -> Path | None:
        repo = self._session.repo
        return repo.common_dir / "commitwright" / "recent" if repo and self._session.model_name else None

    def _name(self, inputs: Inputs) -> str:
        """The number of candidates is left out, so that `commit` and the hook share their messages."""
        from commitwright.store import fingerprint

        session, pending = self._session, self._pending
        settings = {key: repr(value) for key, value in session.settings.values.items() if key not in _WITHOUT_EFFECT}
        change = (pending.base, pending.patch, [file.path for file in inputs.change])
        return f"{fingerprint(change, repr(replace(inputs.options, count=1)), settings, session.tuned_metadata())}.json"


def _is_recent(path: Path) -> bool:
    return time.time() - path.stat().st_mtime < _KEPT_FOR_SECONDS
