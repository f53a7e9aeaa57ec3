"""What a linter's configuration file comes to."""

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
    doubt: str = ""
    """Why the real linter's verdict cannot be told, if so."""
