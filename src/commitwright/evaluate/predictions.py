"""What each system wrote for each test commit: the form in which both front doors hand a run on."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from commitwright import documents
from commitwright.errors import CommitwrightError

FILE_NAME = "predictions.json"
REAL = "real"
"""Stands for the author's own message wherever systems are named."""


@dataclass(frozen=True)
class Predicted:
    commit: str
    repo: str
    time: Annotated[int, Field(gt=-(2**35), lt=2**37)]
    """In seconds since 1970."""
    real: str
    messages: dict[str, str]
    diff: str

    @property
    def id(self) -> str:
        return f"{self.repo}@{self.commit}"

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
        if odd := [commit.commit for commit in self.commits if commit.messages.keys() != set(self.systems)]:
            raise ValueError(f"commit {odd[0]} has other systems than the first commit")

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
