"""What every language model is asked, and what it answers."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from commitwright.errors import CommitwrightError

Rendering = Literal["chat", "completion"]


@dataclass(frozen=True)
class Request:
    prompt: str
    rendering: Rendering = "chat"
    max_tokens: int | None = 40
    temperature: float | None = 0.0
    """None, here or for the cap, leaves the setting to the writer: an endpoint is not sent it."""
    one_line: bool = True
    """A writer that can stop after the first line of the message may do so."""
    sample: int = 0
    """Tells apart requests that are otherwise equal."""
    top_p: float = 1.0
    others: tuple[float, ...] = ()
    """The temperatures of further replies to a completion. A writer may give fewer."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    refused: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    others: tuple[str, ...] = ()
    """Those of the further replies that came to an end."""
    seconds: float | None = field(default=None, compare=False)
    """How long it took, which the reply cache notes. Unknown for a batch's answers."""
    model: str | None = field(default=None, compare=False)
    """The model that answered, in the server's own words. It can differ from the name that was asked for."""
    sent: dict[str, Any] | None = field(default=None, compare=False)
    """The sampling settings that really went with the request. Unknown for a reply that was stored without them."""


class PromptTooLong(CommitwrightError):
    pass


class Writer(Protocol):
    @property
    def identity(self) -> str:
        """Equal only for writers that would answer alike: the endpoint and model, or the exact weights."""

    @property
    def renderings(self) -> tuple[Rendering, ...]:
        """The forms of prompt it takes, the preferred one first."""

    @property
    def local(self) -> bool:
        """Whether it runs in this process, where one request keeps every core busy."""

    def probe(self) -> str:
        """Says how the model stands, or raises the reason it cannot be used. Sends no code."""

    def write(self, request: Request) -> Reply: ...
