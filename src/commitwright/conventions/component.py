"""`Parser: Accept empty input`"""

import re

from commitwright.conventions.base import Convention
from commitwright.conventions.header import Header
from commitwright.conventions.mood import is_imperative, is_statement
from commitwright.patterns import lazy_regex

_MAX_NAME_CHARS = 50
_NAME = rf"[\w.@$*/+-]{{1,{_MAX_NAME_CHARS}}}"
_HEADER = lazy_regex(rf"({_NAME}(?:(?:, ?| ){_NAME}){{0,2}}): +(\S.*)")
_ONLY_ANGULAR = ("feat", "fix", "chore")  # others, such as `docs` and `build`, are components too


class Component(Convention):
    PATTERN = "component: subject"
    TYPE_IS_AREA = True

    def parse(self, line: str) -> Header | None:
        found = _HEADER.fullmatch(line)
        return Header(found[1], "", found[2]) if found else None

    def format(self, header: Header) -> str:
        return f"{header.type}: {header.subject}"

    def default_type(self, intent: str, area: str) -> str:
        return "-".join(re.findall(_NAME, area))[:_MAX_NAME_CHARS] or "all"

    def is_foreign(self, header: Header) -> bool:
        return header.type in _ONLY_ANGULAR

    def is_prose(self, header: Header) -> bool:
        """As in "Note: builds were failing"."""
        return is_statement(header.subject) and not is_imperative(header.subject)
