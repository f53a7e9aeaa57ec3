"""A model with no endpoint cannot be asked again, so its answers are kept in git, by the hash of each request."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from commitwright import disk
from commitwright.engine.suggestion import Exchange
from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.models import split_name
from commitwright.models.base import Reply
from commitwright.models.cache import key_of, save_replies
from commitwright.models.repeat import repeat_identity
from flows.generate import open_replies
from flows.project.backends import backend_named
from flows.project.run import Run


@dataclass(frozen=True)
class _Answers:
    model: str
    replies: dict[str, Reply]
    format: Literal[1] = 1


@dataclass(frozen=True)
class TrackedAnswers:
    """For any other model than `batch:NAME`, nothing is read or written."""

    run: Run
    name: str
    """A system's, or that of one of the judge's rubrics."""
    model: str

    @property
    def is_kept(self) -> bool:
        return split_name(self.model)[0] == "batch"

    @property
    def _path(self) -> Path:
        return Path("metrics", self.run.name, "answers", f"{self.name}.json")

    def restore(self) -> None:
        """Puts them into the reply cache."""
        if self.is_kept and self._path.exists():
            save_replies(open_replies(), documents.read(self._path, _Answers, "a file of answers").replies)

    def require(self, unanswered: Collection[str], export_command: str) -> None:
        if unanswered:
            raise CommitwrightError(
                f"{self.name}: {self.model} has not answered {len(unanswered)} requests. Export them with"
                f" `make batch-{export_command} CORPUS={self.run.name}`, and import the answers with"
                " `make batch-import FROM=FILE`"
            )

    def keep(self, *repeats: Iterable[Exchange]) -> None:
        """Replaces the file, so that it holds only the answers that the results come from."""
        if self.is_kept:
            identity = backend_named(self.model, self.run.params.runtime).identity
            replies = {
                key_of(repeat_identity(identity, repeat), request): reply
                for repeat, exchanges in enumerate(repeats)
                for request, reply in exchanges
            }
            self._path.parent.mkdir(parents=True, exist_ok=True)
            disk.write(self._path, documents.as_json(_Answers(identity, dict(sorted(replies.items())))))
