"""Where a system's inputs come from. Systems ask the same questions of a replay, a corpus and a finished build."""

from dataclasses import dataclass, replace

from commitwright.engine.example import Example
from commitwright.errors import CommitwrightError
from commitwright.history.context import Context


class Lookup:
    """What is known about one change. Each kind of source answers the questions that it can."""

    def convention(self) -> str:
        raise NotImplementedError

    def context(self) -> Context:
        raise _unknown("the change's own history")

    def linear_prefix(self) -> tuple[str, str]:
        raise _unknown("a predicted prefix")

    def predicted_type(self) -> str:
        """By the classifier that the corpus uses."""
        return self.linear_prefix()[0]

    def true_type(self) -> str:
        raise CommitwrightError("this system is an upper bound that needs the true type; use arc_pr")

    def nngen_example(self) -> Example | None:
        raise _unknown("NNGen's example")

    def dense_example(self, partition: str | None) -> Example | None:
        """The nearest commit of that type, or of any."""
        raise _unknown("an example found by dense search")

    def pool_examples(self, retriever: str | None) -> tuple[Example, ...]:
        """From ERICommitter's filtered pool, the nearest first. With no retriever, always the same ones."""
        raise _unknown("ERICommitter's pool")

    def checkpoint(self, stage: str) -> tuple[str, str]:
        """The folder of the weights that a stage trained, and their hash."""
        raise _unknown("weights that the pipeline trains")


@dataclass(frozen=True)
class HistoryLookup(Lookup):
    """A change with what its own repository's history says about it."""

    history: Context
    neighbour: Example | None = None
    """NNGen's choice among the same ancestors."""

    def convention(self) -> str:
        return self.history.style.convention

    def context(self) -> Context:
        return self.history

    def linear_prefix(self) -> tuple[str, str]:
        return self.history.types[0], self.history.scopes[0]

    def nngen_example(self) -> Example | None:
        header = self.neighbour and self.history.style.parse(self.neighbour.message)
        return replace(self.neighbour, type=header.type) if self.neighbour and header else self.neighbour


def _unknown(what: str) -> CommitwrightError:
    return CommitwrightError(f"this system needs {what}, so it runs only in the pipeline")
