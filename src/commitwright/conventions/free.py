"""Any sentence."""

from commitwright.conventions.header import Header

PATTERN = "a plain sentence with no prefix"
TYPES: tuple[str, ...] = ()


def parse(line: str) -> Header | None:
    return Header("", "", line) if line.strip() else None


def format(header: Header) -> str:
    return header.subject


def default_type(intent: str, area: str) -> str:
    return ""
