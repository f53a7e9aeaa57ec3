"""Regular expressions that are compiled when they are first used.

A run uses few of the several hundred that its modules define, and compiling them all would take a fifth of its time.
"""

import re
from typing import Any, cast


def lazy_regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Use the result's own methods, as in `WORD.search(text)`. The functions of `re` do not accept it."""
    return cast("re.Pattern[str]", _LazyRegex(pattern, flags))


class _LazyRegex:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, value)  # so that Python finds it without this method from now on
        return value
