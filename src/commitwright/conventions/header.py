"""The parts of a message's first line."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Header:
    """`type` is whatever leads the line: an Angular type, a verb, a component or an emoji."""

    type: str
    scope: str
    subject: str
    breaking: bool = False
    emoji: str = ""
    """One that accompanies the type."""
