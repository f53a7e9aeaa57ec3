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
    body: str = ""
    """The start of it, without trailers."""
    own: bool = False
    """Whether the author of the change wrote it."""


@dataclass(frozen=True)
class BodyHabit:
    """How many of some recent commits have a body."""

    with_body: int = 0
    commits: int = 0


@dataclass(frozen=True)
class Revert:
    """A recent commit that the change undoes exactly."""

    commit: str
    subject: str
    """That commit's first line as it was written, less any secret."""
    line: str
    """The first line that this project would give to the revert."""

    @property
    def body(self) -> str:
        return f"This reverts commit {self.commit}."


@dataclass(frozen=True)
class Context:
    style: Style = field(default_factory=Style)
    types: tuple[str, ...] = ()
    """The likeliest first, like `scopes`."""
    scopes: tuple[str, ...] = ("",)
    similar: tuple[Precedent, ...] = ()
    same_files: tuple[Precedent, ...] = ()
    recent: tuple[str, ...] = ()
    by_path: dict[str, tuple[Precedent, ...]] = field(default_factory=dict)
    """The latest commits on each of the change's main files, or for a new file on its folder."""
    by_author: tuple[Precedent, ...] = ()
    whole_messages: tuple[Precedent, ...] = ()
    """Commits with a body, as examples of its form."""
    author_habit: BodyHabit = BodyHabit()
    project_habit: BodyHabit = BodyHabit()
    reverted: Revert | None = None
    commits: int = 0
    vocabulary: dict[str, dict[str, int]] = field(default_factory=dict)
    """For the change's words and the precedents', the number of commits that have them in each field of the index."""
