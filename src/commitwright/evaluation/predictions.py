"""What each system wrote for each test commit, as both `commitwright eval` and the pipeline save it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.evaluation.bodies import joined

FILE_NAME = "predictions.json"
REAL = "real"
"""Stands for the author's own message wherever systems are named."""

_MIN_TIME, _MAX_TIME = -(2**35), 2**37  # well within the years that `datetime` can hold


@dataclass(frozen=True)
class Predicted:
    commit: str
    repo: str
    time: Annotated[int, Field(gt=_MIN_TIME, lt=_MAX_TIME)]
    """In seconds since 1970."""
    real: str
    """The real first line."""
    messages: dict[str, str]
    diff: str
    body: str = ""
    """The real body, without its trailers."""
    unsure: list[str] = field(default_factory=list)
    """The systems that said their message was only a guess."""

    @property
    def id(self) -> str:
        return f"{self.repo}@{self.commit}"

    @property
    def whole_real(self) -> str:
        return joined(self.real, self.body)

    def message_of(self, system: str) -> str:
        return self.real if system == REAL else self.messages.get(system, "")


@dataclass(frozen=True)
class Predictions:
    corpus: str
    commits: list[Predicted]
    format: Literal[1] = 1

    def __post_init__(self) -> None:
        if not self.commits or not self.systems:
            raise ValueError("it holds no messages")
        if mismatched := [commit.commit for commit in self.commits if commit.messages.keys() != set(self.systems)]:
            raise ValueError(f"commit {mismatched[0]} has other systems than the first commit")

    @property
    def systems(self) -> list[str]:
        return list(self.commits[0].messages)


def read_predictions(path: Path) -> Predictions:
    """From a corpus's folder under `data/`, or from a file."""
    if path.is_dir() and not (path / FILE_NAME).exists():
        raise CommitwrightError(
            f"{path} has no {FILE_NAME}: name a corpus's folder, like data/self, after `make repro`"
        )
    path = path / FILE_NAME if path.is_dir() else path
    return documents.read(path, Predictions, "a run's predictions, such as `commitwright eval --json` prints")
