"""The parts of a message's first line, and what a convention has to offer."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Header:
    """`type` is whatever leads the line: an Angular type, a verb, a component or an emoji."""

    type: str
    scope: str
    subject: str
    breaking: bool = False


class Convention(Protocol):
    PATTERN: str
    """How the first line looks, in words fit for a prompt or an error."""

    TYPES: tuple[str, ...]
    """The customary types; empty where each project has its own."""

    def parse(self, line: str) -> Header | None: ...

    def format(self, header: Header) -> str: ...

    def default_type(self, intent: str, area: str) -> str:
        """The type for a change where history has no say, from its Angular type and the folder or file it is in."""
