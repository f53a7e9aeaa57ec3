"""What was read from a linter's configuration file."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from commitwright.conventions.linters import Linter


@dataclass(frozen=True)
class Config:
    file: str
    style: Mapping[str, Any] = field(default_factory=dict)
    """The fields of a style that it fixes."""
    linter: Linter | None = None
    why_unenforced: str = ""
    """Why the real linter's verdict cannot be known; empty if it can."""
