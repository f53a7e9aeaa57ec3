"""Tells a change's names from the values of its strings. A value may be a secret that no rule knows."""

import re
from collections.abc import Iterable

from commitwright.changes.diff import FileChange
from commitwright.changes.secrets.expressions import STRING, STRING_OVER_LINES
from commitwright.changes.secrets.files import syntax_of
from commitwright.patterns import lazy_regex

_KEY_OR_STRING = lazy_regex(
    rf"""(?P<key>(?m:^|(?<=[{{,]))[-+ \t]*["'][\w@/.-]+["'] ?(?::|=>?))|{STRING_OVER_LINES}|{STRING}"""
)
_UNQUOTED_VALUE = lazy_regex(r"(?<=[\w\"'\]]) ?[:?+]?[:=].*|(?<=>)[^<\n]+|^. *- [^:=\n]*$|^.(?:ENV|ARG) \w+ .*", re.M)


def outside_values(files: Iterable[FileChange]) -> str:
    """The files' patches without the values of strings. In prose, which has no strings, a code span is a name."""
    return "\n".join(map(_without_values, files))


def _without_values(file: FileChange) -> str:
    syntax = syntax_of(file.path)
    if syntax == "prose":
        return re.sub(r""""[^"\n]*"|(?<!\w)'[^'\n]*'|(?<==)[^\s`]+""", " ", file.hunks)
    text = _KEY_OR_STRING.sub(lambda found: found["key"] or " ", file.hunks)
    return _UNQUOTED_VALUE.sub("", text) if syntax == "data" else text
