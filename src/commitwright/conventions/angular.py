"""`fix(parser): accept empty input`"""

import re

from commitwright.conventions.header import Header

PATTERN = "type(scope): subject, where the scope is optional"
TYPES: tuple[str, ...] = ("build", "chore", "ci", "docs", "feat", "fix", "perf", "refactor", "style", "test")

_HEADER = re.compile(r"([a-z][a-z0-9-]*)(?:\(([^()]*)\))?(!)?: +(\S.*)")
_WITH_ANY_TYPE = re.compile(r"((?::\w+: ?)?[^():!]{1,60})(?:\(([^()]*)\))?(!)?: +(\S.*)")


def parse(line: str) -> Header | None:
    return _header(_HEADER.fullmatch(line))


def parse_any_type(line: str) -> Header | None:
    """For a project that lists types such as `Fix` or `✨ feat`. Any sentence with a colon reads as one."""
    return _header(_WITH_ANY_TYPE.fullmatch(line))


def _header(found: re.Match[str] | None) -> Header | None:
    return Header(found[1], (found[2] or "").strip(), found[4], bool(found[3])) if found else None


def format(header: Header) -> str:
    scope = f"({header.scope})" if header.scope else ""
    return f"{header.type}{scope}{'!' * header.breaking}: {header.subject}"


def default_type(intent: str, area: str) -> str:
    return intent
