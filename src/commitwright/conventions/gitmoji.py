"""`🐛 Accept empty input`, or the same with `:bug:`"""

import re

from commitwright.conventions.header import Header

PATTERN = "an emoji, a space, then the subject"
TYPES: tuple[str, ...] = ()

_SYMBOL = "[\u2139-\u2bff\U0001f000-\U0001faff]"
_HEADER = re.compile(rf"(:[a-z0-9_+-]+:|{_SYMBOL}(?:\ufe0f|\u200d|{_SYMBOL})*+) *(\S.*)")
_BY_INTENT = {
    "feat": "✨",
    "fix": "🐛",
    "docs": "📝",
    "test": "✅",
    "ci": "👷",
    "build": "📦",
    "refactor": "♻️",
    "style": "🎨",
}


def parse(line: str) -> Header | None:
    found = _HEADER.fullmatch(line)
    return Header(found[1], "", found[2]) if found else None


def format(header: Header) -> str:
    return f"{header.type} {header.subject}"


def default_type(intent: str, area: str) -> str:
    return _BY_INTENT.get(intent, "🔧")
