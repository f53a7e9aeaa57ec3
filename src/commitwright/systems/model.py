"""A language model as a system sees it: a template to fill in, and one answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.writers.base import PromptTooLong, Rendering, Reply, Request, Writer
from commitwright.writers.cleaning import clean, fault_of, first_line

Slots = Callable[[int], Mapping[str, str]]
"""Gives a template's values for a budget of diff characters."""

_ROOM_TO_REASON = 4000
_NUCLEUS = 0.9
_FAULTS = {"empty": "was empty", "refused": "was a refusal", "cut_off": "was cut off"}


def builtin_template(name: str, rendering: Rendering) -> Path:
    return Path(__file__).parent / "prompts" / f"{name}.{rendering}.txt"


def filled(template: str, values: Mapping[str, str], opening: str) -> str:
    return f"{Template(template).safe_substitute(values).rstrip()} {opening}".rstrip()


@dataclass(frozen=True)
class Model:
    writer: Writer
    template: str
    rendering: Rendering
    diff_chars: int
    max_tokens: int | None
    temperature: float | None = 0.0
    top_p: float = 1.0
    strict: bool = False
    """Whether an unusable reply is an error, as in daily use, or is returned as it is, to be scored."""
    exchanges: list[tuple[Request, Reply]] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)
    """Why a system set aside what the model wrote."""

    def ask(self, slots: Slots, opening: str = "", *, one_line: bool = True) -> str:
        """The cleaned reply. A completion is made to start with `opening`."""
        opening = opening if self.rendering == "completion" else ""
        request, reply = self._fitting(slots, opening, one_line=one_line)
        spent_on_reasoning = reply.cut_off and not clean(reply.text) and self.writer.renderings == ("chat",)
        if spent_on_reasoning or (self.strict and fault_of(reply)):
            room = _ROOM_TO_REASON if reply.cut_off and self.rendering == "chat" else 0
            reply = self._write(replace(request, max_tokens=request.max_tokens and request.max_tokens + room, sample=1))
        if self.strict and (fault := fault_of(reply)):
            raise CommitwrightError(f"the model's reply {_FAULTS[fault]}, twice")
        # A completion may open a quotation, which tells a small model where the message starts and ends.
        quoted = self.rendering == "completion" and request.prompt.endswith('"')
        return clean(opening + (reply.text.partition('"')[0] if quoted else reply.text))

    def sample(self, slots: Slots, opening: str, temperatures: tuple[float, ...], max_tokens: int) -> list[str]:
        """What a local model writes after `opening`, a line for each try that came to an end."""
        _, reply = self._fitting(slots, opening, others=temperatures, top_p=_NUCLEUS, max_tokens=max_tokens)
        return [first_line(clean(text)) for text in (*[reply.text] * (not reply.cut_off), *reply.others)]

    def _fitting(self, slots: Slots, opening: str, **options: Any) -> tuple[Request, Reply]:
        """A prompt that overflows is shrunk once."""

        def attempt(budget: int) -> tuple[Request, Reply]:
            prompt = filled(self.template, slots(budget), opening)
            request = replace(
                Request(prompt, self.rendering, self.max_tokens, self.temperature, top_p=self.top_p), **options
            )
            return request, self._write(request)

        try:
            return attempt(self.diff_chars)
        except PromptTooLong:
            return attempt(self.diff_chars // 4)

    def _write(self, request: Request) -> Reply:
        reply = self.writer.write(request)
        self.exchanges.append((request, reply))
        return reply
