"""`🐛 Accept empty input`, or the same with `:bug:`"""

from collections.abc import Sequence
from dataclasses import replace

from commitwright.conventions.base import Convention
from commitwright.conventions.header import Header
from commitwright.patterns import lazy_regex

_SYMBOL = "[\u2139-\u2bff\U0001f000-\U0001faff]"
_HEADER = lazy_regex(rf"(:[a-z0-9_+-]+:|{_SYMBOL}(?:\ufe0f|\u200d|{_SYMBOL})*+) *(\S.*)")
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
_SHORTCODES = {"fix": ":bug:", "refactor": ":recycle:", "docs": ":memo:"}
_BREAKING_EMOJI, _BREAKING_SHORTCODE = "💥", ":boom:"


def emoji_for(intent: str) -> str:
    return _BY_INTENT.get(intent, "🔧")


class Gitmoji(Convention):
    PATTERN = "an emoji, a space, then the subject"

    def parse(self, line: str) -> Header | None:
        found = _HEADER.fullmatch(line)
        return Header(found[1], "", found[2]) if found else None

    def format(self, header: Header) -> str:
        return f"{header.type} {header.subject}"

    def default_type(self, intent: str, area: str) -> str:
        return emoji_for(intent)

    def type_for(self, intent: str, predicted: str) -> str | None:
        return _SHORTCODES.get(intent) if predicted.startswith(":") else emoji_for(intent)

    def mark_breaking(self, header: Header, allowed_types: Sequence[str]) -> Header:
        emoji = _BREAKING_SHORTCODE if header.type.startswith(":") else _BREAKING_EMOJI
        is_allowed = not allowed_types or emoji in allowed_types
        return replace(header, type=emoji if is_allowed else header.type, breaking=True)
