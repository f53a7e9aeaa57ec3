"""A language model as a system sees it: a template to fill in, and one answer."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from string import Template

from commitwright.errors import CommitwrightError
from commitwright.writers.base import PromptTooLong, Rendering, Reply, Request, Writer
from commitwright.writers.cleaning import clean, fault_of

Slots = Callable[[int], Mapping[str, str]]
"""Gives a template's values for a budget of diff characters."""

_ROOM_TO_REASON = 4000
_FAULTS = {"empty": "was empty", "refused": "was a refusal", "cut_off": "was cut off"}


def builtin_template(name: str, rendering: Rendering) -> Path:
    return Path(__file__).parent / "prompts" / f"{name}.{rendering}.txt"


@dataclass(frozen=True)
class Model:
    writer: Writer
    template: str
    rendering: Rendering
    diff_chars: int
    max_tokens: int
    temperature: float = 0.0
    strict: bool = False
    """Whether an unusable reply is an error, as in daily use, or is returned as it is, to be scored."""
    replies: list[Reply] = field(default_factory=list)
    rejections: list[str] = field(default_factory=list)
    """Why a system set aside what the model wrote."""

    def ask(self, slots: Slots, opening: str = "", *, one_line: bool = True) -> str:
        """The cleaned reply. A completion is made to start with `opening`."""
        opening = opening if self.rendering == "completion" else ""
        request = self._request(slots(self.diff_chars), opening, one_line)
        try:
            reply = self._write(request)
        except PromptTooLong:
            request = self._request(slots(self.diff_chars // 4), opening, one_line)
            reply = self._write(request)
        spent_on_reasoning = reply.cut_off and not clean(reply.text)
        if spent_on_reasoning or (self.strict and fault_of(reply)):
            room = _ROOM_TO_REASON if reply.cut_off and self.rendering == "chat" else 0
            reply = self._write(replace(request, max_tokens=request.max_tokens + room, sample=1))
        if self.strict and (fault := fault_of(reply)):
            raise CommitwrightError(f"the model's reply {_FAULTS[fault]}, twice")
        # A completion may open a quotation, which tells a small model where the message starts and ends.
        quoted = self.rendering == "completion" and request.prompt.endswith('"')
        return clean(opening + (reply.text.partition('"')[0] if quoted else reply.text))

    def _request(self, values: Mapping[str, str], opening: str, one_line: bool) -> Request:
        prompt = f"{Template(self.template).safe_substitute(values).rstrip()} {opening}".rstrip()
        return Request(prompt, self.rendering, self.max_tokens, self.temperature, one_line)

    def _write(self, request: Request) -> Reply:
        self.replies.append(self.writer.write(request))
        return self.replies[-1]
