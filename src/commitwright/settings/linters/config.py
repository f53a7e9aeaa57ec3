"""What was read from a linter's configuration file."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from commitwright.conventions.linters import Linter


class Config(NamedTuple):
    file: str
    style: Mapping[str, Any] = {}
    """The fields of a style that it fixes."""
    linter: Linter | None = None
    why_unenforced: str = ""
    """Why the real linter's verdict cannot be known; empty if it can."""
