"""Everything a system may know about one change."""

from dataclasses import dataclass, field

from commitwright.changes.diff import Change
from commitwright.history.context import Context


@dataclass(frozen=True)
class Example:
    id: str
    message: str
    type: str
    diff: str


@dataclass(frozen=True)
class Wishes:
    """What the author adds. No benchmark has any."""

    hint: str = ""
    feedback: str = ""
    language: str = ""
    body: bool = False
    count: int = 1
    branch: str = ""
    previous: str = ""
    """The message that the commit has already, as when it is amended. Only its first line may be replaced."""
    last_message: str = ""
    """The one that the feedback is about."""


@dataclass(frozen=True)
class Case:
    """Only the inputs that a system declares are filled in."""

    change: Change
    convention: str
    type: str = ""
    scope: str = ""
    example: Example | None = None
    context: Context = field(default_factory=Context)
    wishes: Wishes = field(default_factory=Wishes)
    examples: tuple[Example, ...] = ()
    """For a system that takes several: the nearest first."""
    checkpoint: str = ""


def in_context(change: Change, context: Context, wishes: Wishes | None = None, example: Example | None = None) -> Case:
    """The case of a change whose own repository's history is known."""
    return Case(
        change, context.style.convention, context.types[0], context.scopes[0], example, context, wishes or Wishes()
    )
