"""What a message is written from: the change, its history and the author's options."""

from dataclasses import dataclass, field, replace

from commitwright.changes.diff import Change
from commitwright.engine.example import Example
from commitwright.history.context import Context


@dataclass(frozen=True)
class Options:
    """What the author adds. No benchmark has any."""

    hint: str = ""
    feedback: str = ""
    language: str = ""
    body: bool | None = None
    """None leaves it to the habits of the author and the project."""
    instructions: str = ""
    type: str = ""
    scope: str | None = None
    """The prefix that the author insists on. An empty scope means none."""
    count: int = 1
    branch: str = ""
    previous: str = ""
    """The message that the commit has already, as when it is amended. Only its first line may be replaced."""
    existing: tuple[str, ...] = ()
    """The messages that already describe the change, for a model to revise: the amended one, or those of a range."""
    last_message: str = ""
    """The one that the feedback is about."""

    @property
    def in_english(self) -> bool:
        return self.language.lower() in ("", "en", "english")


@dataclass(frozen=True)
class Inputs:
    change: Change
    convention: str
    type: str = ""
    scope: str = ""
    """The predicted prefix."""
    context: Context = field(default_factory=Context)
    options: Options = field(default_factory=Options)
    examples: tuple[Example, ...] = ()
    """For a method that retrieves them from a corpus: the nearest first."""
    checkpoint: tuple[str, str] = ("", "")
    """For a method with weights of its own: their folder, and their hash."""

    @property
    def example(self) -> Example | None:
        return self.examples[0] if self.examples else None

    def with_examples(self, *examples: Example | None) -> "Inputs":
        return replace(self, examples=tuple(filter(None, examples)))


def in_context(change: Change, context: Context, options: Options | None = None) -> Inputs:
    """The inputs for a change whose own repository's history is known."""
    return Inputs(change, context.style.convention, context.types[0], context.scopes[0], context, options or Options())
