"""The verdicts of commitlint and commitizen, reached without running either."""

from dataclasses import dataclass
from typing import Protocol

SCISSORS = "------------------------ >8 ------------------------"


@dataclass(frozen=True)
class Finding:
    text: str
    is_error: bool = True
    """False for a warning, which blocks no commit."""


class Linter(Protocol):
    def lint(self, message: str, comment: str | None) -> list[Finding]:
        """`comment` is git's comment mark for a message file, and None for the message of a commit."""


def drop_comments(text: str, mark: str) -> str:
    """As the linters do it: unlike git, they leave the whitespace."""
    lines = text.partition(f"{mark} {SCISSORS}")[0].split("\n")
    return "\n".join(line for line in lines if not line.startswith(mark))
