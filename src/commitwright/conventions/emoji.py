"""An emoji that accompanies a prefix or closes a line, as in `🐛 fix: ...`, `fix: 🐛 ...` or `fix: ... 🐛`."""

import re
from typing import Literal, NamedTuple

Position = Literal["before", "after", "end"]

_SYMBOL = "[\u2139-\u2bff\U0001f000-\U0001faff]"
EMOJI = rf"(?::[a-z0-9_+-]+:|{_SYMBOL}(?:\ufe0f|\u200d|{_SYMBOL})*+)"
_PREFIX = r"[a-z][a-z0-9-]*(?:\([^()]*\))?!?: +"
_LINE = rf"(?:(?P<before>{EMOJI}) *(?P<prefix>{_PREFIX})|(?P<typed>{_PREFIX})(?P<after>{EMOJI}) *)(?P<subject>\S.*)"


class Emoji(NamedTuple):
    position: Position
    symbol: str


def take_emoji(line: str) -> tuple[str, Emoji | None]:
    """The line without its emoji. One that leads it, with no type beside it, is the prefix itself and stays."""
    if line.isascii() and line.count(":") <= 2 and not line.endswith(":"):
        return line, None
    if not (found := re.fullmatch(_LINE, line)):
        return take_closing_emoji(line)
    emoji = Emoji("before", found["before"]) if found["before"] else Emoji("after", found["after"])
    return (found["prefix"] or found["typed"]) + found["subject"], emoji


def take_closing_emoji(line: str) -> tuple[str, Emoji | None]:
    rest, _, last = line.rpartition(" ")
    return (rest.rstrip(), Emoji("end", last)) if rest and re.fullmatch(EMOJI, last) else (line, None)
