"""`[parser] Accept empty input`"""

from commitwright.conventions.component import Component
from commitwright.conventions.header import Header
from commitwright.conventions.tickets import TICKET
from commitwright.patterns import lazy_regex

_TAGS = r"(?i:wip|rfc|draft|patch|nfc|breaking|(?:skip|no)[ _-]\w+|\w+[ _-]skip)"
_AREA = rf"(?!(?:{TICKET}|#?\d+|{_TAGS})\])[^\[\]\s][^\[\]]{{0,49}}"
_HEADER = lazy_regex(rf"\[({_AREA}(?:\]\[{_AREA})*)\]:? +(\S.*)")


class Bracketed(Component):
    """A ticket, or a tag such as `[skip ci]`, has the same brackets and is no area."""

    PATTERN = "[area] subject"

    def parse(self, line: str) -> Header | None:
        found = line.startswith("[") and _HEADER.fullmatch(line)  # the pattern is slow to compile
        return Header(found[1], "", found[2]) if found else None

    def format(self, header: Header) -> str:
        return f"[{header.type}] {header.subject}"

    def is_foreign(self, header: Header) -> bool:
        return False
