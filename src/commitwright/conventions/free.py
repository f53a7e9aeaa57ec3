"""Any sentence."""

from commitwright.conventions.base import Convention
from commitwright.conventions.header import Header


class Free(Convention):
    PATTERN = "a plain sentence with no prefix"
    HAS_PREFIX = False

    def parse(self, line: str) -> Header | None:
        return Header("", "", line) if line.strip() else None

    def format(self, header: Header) -> str:
        return header.subject

    def default_type(self, intent: str, area: str) -> str:
        return ""
