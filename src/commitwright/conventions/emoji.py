"""An emoji that accompanies a typed prefix, as in `🐛 fix: ...` or `fix: 🐛 ...`."""

import re
from typing import Literal, NamedTuple

Position = Literal["before", "after"]

_SYMBOL = "[\u2139-\u2bff\U0001f000-\U0001faff]"
EMOJI = rf"(?::[a-z0-9_+-]+:|{_SYMBOL}(?:\ufe0f|\u200d|{_SYMBOL})*+)"
_PREFIX = r"[a-z][a-z0-9-]*(?:\([^()]*\))?!?: +"
_LINE = rf"(?:(?P<before>{EMOJI}) *(?P<prefix>{_PREFIX})|(?P<typed>{_PREFIX})(?P<after>{EMOJI}) *)(?P<subject>\S.*)"


class Emoji(NamedTuple):
    position: Position
    symbol: str


def take_emoji(line: str) -> tuple[str, Emoji | None]:
    """The line without its emoji. One that stands alone, with no type beside it, is the prefix itself and stays."""
    might_have_one = not line.isascii() or line.count(":") > 2
    if not (might_have_one and (found := re.fullmatch(_LINE, line))):
        return line, None
    emoji = Emoji("before", found["before"]) if found["before"] else Emoji("after", found["after"])
    return (found["prefix"] or found["typed"]) + found["subject"], emoji
