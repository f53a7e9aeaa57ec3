"""How a corpus is described: its sources, filters and split."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt, PositiveInt, model_validator

from commitwright.conventions import CONVENTIONS

SUFFIXES = {
    "java": (".java",),
    "python": (".py",),
    "csharp": (".cs",),
    "cpp": (".cpp", ".cc", ".cxx", ".h", ".hpp"),
    "javascript": (".js", ".jsx", ".mjs", ".cjs"),
}


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, frozen=True)


class Source(Section):
    git: str | None = None
    rev: str | None = None
    chronicle: str | None = None
    mcmd: str | None = None
    language: Literal["java", "python", "csharp", "cpp", "javascript"] | None = None
    side: Literal["train", "valid", "test"] | None = None
    """Where all its commits go in a split that is `given`."""
    convention: str | None = None
    test: PositiveInt | None = None
    """In a replay, its own number of test commits."""
    group: str = Field("", pattern=r"^[a-z0-9_]*$")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if sum(map(bool, (self.git, self.chronicle, self.mcmd))) != 1 or (self.rev and not self.git):
            raise ValueError("a source is either `git` (with an optional `rev`), `chronicle` or `mcmd`")
        if self.mcmd and not self.language:
            raise ValueError(f"an `mcmd` source needs a `language`: one of {', '.join(SUFFIXES)}")
        if self.convention not in (None, *CONVENTIONS):
            raise ValueError(f"unknown convention '{self.convention}'; choose from {', '.join(CONVENTIONS)}")
        return self


class Filters(Section):
    format: Literal["angular", "verb-object"] | None = "angular"
    drop_bots: bool = False
    drop_routine: bool = False
    max_message_tokens: PositiveInt | None = None
    language: str | None = None
    max_files: PositiveInt | None = None
    modified_only: bool = False
    max_diff_chars: PositiveInt | None = None
    newest: PositiveInt | None = None


class Split(Section):
    by: Literal["stratified", "time", "repository", "each_repository", "given", "replay"] = "stratified"
    test: float = Field(0.2, gt=0)
    valid: float = Field(0.1, ge=0)
    every: PositiveInt = 1
    """In a replay, every Nth commit is a test commit. Above 1, no test commit is in another's history."""
    skip: NonNegativeInt = 0
    """In a replay, how many of each repository's newest commits are left out, so that the test ends before them."""
    drop_duplicates: bool = False
    drop_test_messages: bool = False
    """Whether a commit leaves the pool if a test commit has the same message, so that no example gives one away."""
    max_per_type: PositiveInt | None = None
    sample: PositiveInt | Literal["pilot"] | None = None

    @model_validator(mode="after")
    def _sizes(self) -> Self:
        if self.by == "replay":
            if self.sample:
                raise ValueError("a replay takes commits in a row, so it has no `sample`")
            if self.drop_test_messages:
                raise ValueError("a replay leaves history as it was; set `every` to keep its test commits apart")
            if self.test % 1 or self.valid % 1:
                raise ValueError("a replay split takes `test` and `valid` as numbers of commits per repository")
        elif self.every > 1 or self.skip:
            raise ValueError("only a replay has `every` and `skip`")
        elif self.test >= 1 or not 0 < self.valid < 1:
            raise ValueError("`test` and `valid` are shares, below 1 and above 0")
        return self
