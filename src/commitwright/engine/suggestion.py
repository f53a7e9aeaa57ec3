"""What writing a message gives."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from commitwright.models.base import Reply, Request

UNSURE_NOTE = "this draft may miss the point of the change; a capable model would do better (see --model)"


class Exchange(NamedTuple):
    request: "Request"
    reply: "Reply"


@dataclass(frozen=True)
class Suggestion:
    messages: tuple[str, ...]
    """The best first. A dry run has none."""
    prompt: str | None = None
    """What the model was sent, or in a dry run would be. None if no model was involved."""
    notes: tuple[str, ...] = ()
    """What the user should know, such as that the change seems to hold a secret."""
    exchanges: tuple[Exchange, ...] = field(default=(), repr=False)
    rejected: bool = field(default=False, repr=False)
    """Whether the model had to be asked again, because its first answer was too long or not about this change."""
    sure: bool = True
    """False for a draft that may miss the point, and for a small chat model's message. Read those before use."""

    @property
    def message(self) -> str:
        return self.messages[0] if self.messages else ""
