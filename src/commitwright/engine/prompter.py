"""Fills in a prompt's template and asks a model."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from string import Template
from typing import Any, NamedTuple

from commitwright.engine.suggestion import Exchange, Suggestion
from commitwright.errors import CommitwrightError
from commitwright.models.base import Backend, PromptFormat, PromptTooLong, Request
from commitwright.models.replies import clean, fault_of, first_line

_TOKENS_TO_REASON = 4000
_SAMPLING_TOP_P = 0.9
_SHRINK_ON_OVERFLOW = 4
_FAULTS = {"empty": "was empty", "refused": "was a refusal", "cut_off": "was cut off"}


def builtin_template(name: str, kind: str) -> Path:
    return Path(__file__).parent.parent / "prompts" / f"{name}.{kind}.txt"


class Prompt(NamedTuple):
    slots: Callable[[int], Mapping[str, str]]
    """Gives the template's values, from the number of characters that the diff may take."""
    opening: str = ""
    """The words that a completion is made to start with. A chat ignores them."""
    brief_slots: Callable[[int], Mapping[str, str]] | None = None
    """Takes the place of `slots` in a brief template."""


@dataclass(frozen=True)
class PromptSettings:
    template: str
    rendering: PromptFormat
    diff_chars: int
    max_tokens: int | None
    temperature: float | None = 0.0
    top_p: float = 1.0

    @property
    def is_brief(self) -> bool:
        """Whether it is the prompt for a chat model of a few billion parameters."""
        return "$brief_notes" in self.template

    def render(self, prompt: Prompt) -> str:
        slots = prompt.brief_slots if self.is_brief and prompt.brief_slots else prompt.slots
        text = Template(self.template).safe_substitute(slots(self.diff_chars)).rstrip()
        return f"{text} {prompt.opening}".rstrip() if self.rendering == "completion" else text


class Answer(NamedTuple):
    texts: tuple[str, ...]
    """Cleaned. There is one, unless several were sampled."""
    exchanges: tuple[Exchange, ...]

    @property
    def text(self) -> str:
        return self.texts[0]

    def suggesting(self, messages: Iterable[str], notes: Iterable[str] = (), rejected: bool = False) -> Suggestion:
        """The messages that were made from this answer, with the prompt that led to it."""
        return Suggestion(tuple(messages), self.exchanges[-1].request.prompt, tuple(notes), self.exchanges, rejected)


class Prompter(NamedTuple):
    backend: Backend
    settings: PromptSettings
    strict: bool = False
    """Whether an unusable reply is an error, as in daily use, or is returned as it is, to be scored."""

    def ask(self, prompt: Prompt, *, one_line: bool = True) -> Answer:
        exchanges = [self._send(prompt, one_line=one_line)]
        (request, reply), completes = exchanges[0], self.settings.rendering == "completion"
        spent_on_reasoning = reply.cut_off and not clean(reply.text) and self.backend.formats == ("chat",)
        if spent_on_reasoning or (self.strict and fault_of(reply)):
            # Text that was cut off is more often a model that rambles, which all that room would keep going.
            more = (request.max_tokens or 0) if clean(reply.text) else _TOKENS_TO_REASON
            room = more if reply.cut_off and not completes else 0
            request = replace(request, max_tokens=request.max_tokens and request.max_tokens + room, sample=1)
            exchanges.append(Exchange(request, reply := self.backend.write(request)))
        if self.strict and (fault := fault_of(reply)):
            raise CommitwrightError(f"the model's reply {_FAULTS[fault]}, twice")
        # A completion may open a quotation, which tells a small model where the message starts and ends.
        text = reply.text.partition('"')[0] if completes and request.prompt.endswith('"') else reply.text
        return Answer((clean(prompt.opening + text if completes else text),), tuple(exchanges))

    def sample(self, prompt: Prompt, temperatures: tuple[float, ...], max_tokens: int) -> Answer:
        """Several continuations of a completion, each one line. Those that were cut off are left out."""
        exchange = self._send(prompt, others=temperatures, top_p=_SAMPLING_TOP_P, max_tokens=max_tokens)
        texts = (*([] if exchange.reply.cut_off else [exchange.reply.text]), *exchange.reply.others)
        return Answer(tuple(first_line(clean(text)) for text in texts), (exchange,))

    def _send(self, prompt: Prompt, **overrides: Any) -> Exchange:
        """A prompt that overflows the model's context is shrunk once."""

        def attempt(settings: PromptSettings) -> Exchange:
            text = settings.render(prompt)
            request = Request(text, settings.rendering, settings.max_tokens, settings.temperature, top_p=settings.top_p)
            request = replace(request, **overrides)
            return Exchange(request, self.backend.write(request))

        try:
            return attempt(self.settings)
        except PromptTooLong:
            return attempt(replace(self.settings, diff_chars=self.settings.diff_chars // _SHRINK_ON_OVERFLOW))
