"""The interface of a back end, with its request and its reply."""

from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from commitwright.errors import CommitwrightError

PromptFormat = Literal["chat", "completion"]


@dataclass(frozen=True)
class Request:
    """The names and values of these fields make up the key in the reply cache, so none can be renamed."""

    prompt: str
    rendering: PromptFormat = "chat"
    max_tokens: int | None = 40
    temperature: float | None = 0.0
    """None, here or for `max_tokens`, leaves the setting to the back end. An endpoint is not sent it."""
    one_line: bool = True
    """A back end that can stop after the first line of the message may do so."""
    sample: int = 0
    """Tells apart requests that are otherwise equal."""
    top_p: float = 1.0
    others: tuple[float, ...] = ()
    """One temperature for each extra sample of a completion. A back end may return fewer samples."""


@dataclass(frozen=True)
class Reply:
    text: str
    cut_off: bool = False
    refused: bool = False
    prompt_tokens: int = 0
    completion_tokens: int = 0
    others: tuple[str, ...] = ()
    """The extra samples that were not cut off."""
    seconds: float | None = field(default=None, compare=False)
    """How long it took, as measured by the reply cache. Unknown for a batch's answers."""
    model: str | None = field(default=None, compare=False)
    """The model that answered, in the server's own words. It can differ from the name that was asked for."""
    sent: dict[str, Any] | None = field(default=None, compare=False)
    """The sampling settings that really went with the request. Unknown for a reply that was stored without them."""


class PromptTooLong(CommitwrightError):
    pass


class Backend(Protocol):
    @property
    def identity(self) -> str:
        """Equal only for back ends that would answer alike: the endpoint and model, or the exact weights."""

    @property
    def formats(self) -> tuple[PromptFormat, ...]:
        """The prompt formats that it takes, the preferred one first."""

    @property
    def local(self) -> bool:
        """Whether it runs in this process, where one request keeps every core busy."""

    def probe(self) -> str:
        """Returns a line about the model's status, or raises the reason why it cannot be used. Sends no code."""

    def write(self, request: Request) -> Reply: ...
