"""What raters are asked. A rubric is a TOML file: one of those in `rubrics/`, or a user's own."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import ConfigDict, Field, with_config

from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents

BUILT_IN = {path.stem: path for path in sorted(Path(__file__).with_name("rubrics").glob("*.toml"))}
OTHER_COLUMNS = ("study", "rater", "item", "message", "text", "preferred")
"""The columns of a sheet beside the criteria."""
GRADE, TRUTH = "grade", "truth"
AS_IS, SMALL_EDIT, UNTRUE = 2, 1, 0
"""The criteria of a rubric of the kind `grade`, and the levels that its results count."""

_MAX_NAME_CHARS = 30
_NAME = r"[a-z][a-z0-9]*(_[a-z0-9]+)*"
_Sentence = Annotated[str, Field(min_length=1, max_length=1000)]


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Criterion:
    question: _Sentence
    levels: dict[Annotated[int, Field(ge=0, le=9)], _Sentence]
    """One digit each, so that one key press gives a score. Higher is better."""

    def __post_init__(self) -> None:
        if len(self.levels) < 2 or len(self.levels) != self.highest - self.lowest + 1:
            raise ValueError("the levels should be two or more numbers in a row, such as 1, 2 and 3")

    @property
    def lowest(self) -> int:
        return min(self.levels)

    @property
    def highest(self) -> int:
        return max(self.levels)


@with_config(ConfigDict(extra="forbid"))
@dataclass(frozen=True)
class Rubric:
    title: _Sentence
    criteria: Annotated[dict[str, Criterion], Field(max_length=12)] = field(default_factory=dict)
    instructions: Annotated[str, Field(max_length=5000)] = ""
    preference: Annotated[str, Field(max_length=1000)] = ""
    """The question by which one message of each item is picked; empty if none is."""
    curates: bool = False
    """Whether the real messages are rated, to keep those that reach the top of every criterion."""
    kind: Literal["", "grade", "preference"] = field(default="", metadata=documents.ONLY_IF_SET)
    """These two have results of their own, and a model judges them in one request for each commit.

    A `preference` shows the real message beside those of two systems, and allows a tie.
    """

    def __post_init__(self) -> None:
        if invalid := [name for name in self.criteria if len(name) > _MAX_NAME_CHARS or not re.fullmatch(_NAME, name)]:
            rule = f"a criterion's name has up to {_MAX_NAME_CHARS} small letters, digits and _"
            raise ValueError(f"criteria.{invalid[0]}: {rule}")
        if taken := [name for name in self.criteria if name in OTHER_COLUMNS]:
            raise ValueError(f"a criterion cannot be called '{taken[0]}', which is a column of the sheet")
        scales = {name: (criterion.lowest, criterion.highest) for name, criterion in self.criteria.items()}
        if self.kind == "grade" and (self.preference or scales != {GRADE: (0, AS_IS), TRUTH: (UNTRUE, 1)}):
            raise ValueError(f"the kind `grade` asks only for {GRADE} from 0 to {AS_IS} and {TRUTH} from 0 to 1")
        if self.kind == "preference" and (self.criteria or not self.preference):
            raise ValueError("the kind `preference` has a `preference` and no criteria")
        if self.kind != "preference" and not self.criteria:
            raise ValueError("criteria: there should be at least one")
        if self.curates and self.preference:
            raise ValueError("a rubric that curates shows one message, so it can ask for no preference")


def read_rubric(name: str) -> Rubric:
    if name.lower() not in BUILT_IN and Path(name).suffix.lower() != ".toml":
        raise CommitwrightError(f"unknown rubric '{name}'; choose from {', '.join(BUILT_IN)}, or name a .toml file")
    return documents.read(BUILT_IN.get(name.lower(), Path(name)), Rubric, "a rubric", megabytes=1)
