"""The result of looking one change up in a repository's history."""

from dataclasses import dataclass, field

from commitwright.conventions.style import Style


@dataclass(frozen=True)
class Precedent:
    commit: str
    message: str
    """The first line, without tickets or pull request numbers."""
    similarity: float = 0.0
    """From 0 to 1."""


@dataclass(frozen=True)
class Context:
    style: Style = field(default_factory=Style)
    types: tuple[str, ...] = ()
    """The likeliest first, like `scopes`."""
    scopes: tuple[str, ...] = ("",)
    similar: tuple[Precedent, ...] = ()
    same_files: tuple[Precedent, ...] = ()
    recent: tuple[str, ...] = ()
    commits: int = 0
    vocabulary: dict[str, dict[str, int]] = field(default_factory=dict)
    """For the change's words and the precedents', the number of commits that have them in each field of the index."""
