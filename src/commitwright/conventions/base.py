"""What a convention must define, and the defaults that it may override."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace

from commitwright.conventions.header import Header


class Convention(ABC):
    """A format of first lines. The defaults suit one that puts a prefix before the subject.

    An `intent` is the Angular type of a change, such as `fix`, which each convention expresses in its own way.
    """

    PATTERN: str
    """How the first line looks, in words fit for a prompt or an error."""

    TYPES: tuple[str, ...] = ()
    """The customary types; empty where each project has its own."""

    TOOL_TYPES: tuple[str, ...] = ()
    """The types that release tools write. `check` allows them unless the project lists its own types."""

    HAS_PREFIX = True
    """False if the whole line is the subject."""

    TYPE_IS_AREA = False
    """Whether the type names a part of the project. Any name can then be a type, and it depends on the files."""

    CAPITALISED = True
    """Whether a subject starts with a capital, where history does not show."""

    @abstractmethod
    def parse(self, line: str) -> Header | None: ...

    @abstractmethod
    def format(self, header: Header) -> str: ...

    @abstractmethod
    def default_type(self, intent: str, area: str) -> str:
        """The type to use when history suggests none. `area` is the name of the change's main file."""

    # Detection

    def is_distinctive(self, header: Header) -> bool:
        """Whether a line that parses is evidence of this convention, rather than of a later one in the registry."""
        return True

    def is_foreign(self, header: Header) -> bool:
        """Whether a line that parses was nevertheless written in another convention."""
        return False

    def describes(self, lines: Sequence[str]) -> bool:
        """For a convention without a prefix: whether a history of plain sentences follows it."""
        return False

    def types_in(self, lines: Sequence[str]) -> tuple[str, ...]:
        """The types to allow in a project with this history."""
        return self.TYPES

    # Reading a line that an author or a model wrote

    def parse_any_type(self, line: str) -> Header | None:
        """A looser `parse`, whose result counts only if the project lists its type."""
        return None

    def normalise(self, line: str) -> str:
        """Corrects the slips that would keep a model's line from parsing."""
        return line

    def is_prose(self, header: Header) -> bool:
        """Whether a line of a hint only looks as if it had a prefix."""
        return False

    # Composing

    def accepts_subject(self, subject: str) -> bool:
        """Drafts that are accepted as they stand rank first."""
        return True

    def reword(self, header: Header) -> str | None:
        """A replacement for a subject that the convention does not allow."""
        return None

    def type_for(self, intent: str, predicted: str) -> str | None:
        """The type for an intent that the author states, if there is one, spelled like the `predicted` type."""
        return None

    def mark_breaking(self, header: Header, allowed_types: Sequence[str]) -> Header:
        """Any type is allowed if `allowed_types` is empty."""
        return replace(header, breaking=True)

    def mark_line_breaking(self, line: str) -> str:
        """Adds the mark to a finished line, if that can be done without changing anything else."""
        return line
