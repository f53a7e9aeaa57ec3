"""An earlier commit that is shown to a model, or whose message is copied."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Example:
    id: str
    message: str
    type: str
    diff: str
