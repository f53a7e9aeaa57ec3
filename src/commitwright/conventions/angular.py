"""`fix(parser): accept empty input`"""

import re
from collections import Counter
from collections.abc import Sequence

from commitwright.conventions.base import Convention
from commitwright.conventions.header import Header
from commitwright.patterns import lazy_regex

TYPES: tuple[str, ...] = ("build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "style", "test")

_COMMON_EXTRA_TYPES = ("revert", "release", "types", "deps", "bump", "dx", "wip", "workflow", "feature", "hotfix")
_HEADER = lazy_regex(r"([a-z][a-z0-9-]*)(?:\(([^()]*)\))?(!)?: +(\S.*)")
_WITH_ANY_TYPE = lazy_regex(r"((?::\w+: ?)?[^():!]{1,60})(?:\(([^()]*)\))?(!)?: +(\S.*)")


def parse(line: str) -> Header | None:
    """Also for hints and changelog entries, which people write in this form whatever the project's convention."""
    return _header(_HEADER.fullmatch(line))


def _header(found: re.Match[str] | None) -> Header | None:
    return Header(found[1], (found[2] or "").strip(), found[4], bool(found[3])) if found else None


class Angular(Convention):
    PATTERN = "type(scope): subject, where the scope is optional"
    TYPES = TYPES
    TOOL_TYPES = ("revert", "bump", "release")
    CAPITALISED = False

    def parse(self, line: str) -> Header | None:
        return parse(line)

    def format(self, header: Header) -> str:
        scope = f"({header.scope})" if header.scope else ""
        return f"{header.type}{scope}{'!' * header.breaking}: {header.subject}"

    def default_type(self, intent: str, area: str) -> str:
        return intent

    def is_distinctive(self, header: Header) -> bool:
        """`parser: accept empty input` parses too, but names a component."""
        return bool(header.scope) or header.type in (*TYPES, *_COMMON_EXTRA_TYPES)

    def types_in(self, lines: Sequence[str]) -> tuple[str, ...]:
        """An unusual type that occurs only once is taken for a typo."""
        counts = Counter(header.type for header in map(parse, lines) if header)
        extra = (kind for kind, count in counts.items() if count > 1 or kind in _COMMON_EXTRA_TYPES)
        return tuple(dict.fromkeys((*TYPES, *extra)))

    def parse_any_type(self, line: str) -> Header | None:
        """Reads types such as `Fix` or `✨ feat`, and with them any sentence that has a colon."""
        return _header(_WITH_ANY_TYPE.fullmatch(line))

    def normalise(self, line: str) -> str:
        return re.sub(r"^\w+(?=[(:!])", lambda kind: kind[0].lower(), line)

    def type_for(self, intent: str, predicted: str) -> str:
        return intent

    def mark_line_breaking(self, line: str) -> str:
        return re.sub(r"(\b[a-z]+(?:\([^()]*\))?): ", r"\1!: ", line, count=1)
