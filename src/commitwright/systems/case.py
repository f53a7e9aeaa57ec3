"""Everything a system may know about one change."""

from dataclasses import dataclass

from commitwright.changes.diff import Change


@dataclass(frozen=True)
class Example:
    id: str
    message: str
    type: str
    diff: str


@dataclass(frozen=True)
class Case:
    """Only the inputs that a system declares are filled in."""

    change: Change
    convention: str
    type: str = ""
    scope: str = ""
    example: Example | None = None
