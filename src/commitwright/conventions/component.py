"""`Parser: Accept empty input`"""

import re

from commitwright.conventions.header import Header

PATTERN = "component: subject"
TYPES: tuple[str, ...] = ()

_NAME = r"[\w.@$*/+-]{1,50}"
_HEADER = re.compile(rf"({_NAME}(?:(?:, ?| ){_NAME}){{0,2}}): +(\S.*)")


def parse(line: str) -> Header | None:
    found = _HEADER.fullmatch(line)
    return Header(found[1], "", found[2]) if found else None


def format(header: Header) -> str:
    return f"{header.type}: {header.subject}"


def default_type(intent: str, area: str) -> str:
    return "-".join(re.findall(_NAME, area))[:50] or "all"
