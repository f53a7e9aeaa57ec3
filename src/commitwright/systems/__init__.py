"""Methods that write a commit message. Each is a module with a `write` function, and one line below."""

from dataclasses import dataclass, replace
from importlib import import_module
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from commitwright.systems.case import Case
    from commitwright.systems.model import Model


@dataclass(frozen=True)
class System:
    module: str
    prefix: Literal["linear", "classifier", "truth"] | None = None
    """Where its type comes from."""
    example: Literal["nngen", "pool", "partition", "fixed", "lexical", "semantic"] | None = None
    """How its example is found: by NNGen, or by dense search in the whole pool or in its type's partition.

    The other three take theirs from ERICommitter's filtered pool: always the same, by BM25, or by an encoder.
    """
    prompt: str | None = None
    """The name of its templates; None if it needs no model."""
    slots: tuple[str, ...] = ()
    history: bool = False
    """Whether it reads the commit's own ancestors, which only a replay offers."""
    tuned: bool = False
    """Whether its model is the local one after tuning."""
    checkpoint: bool = False
    """Whether it runs a network of its own, trained on the pool."""

    @property
    def filters_pool(self) -> bool:
        return self.example in ("fixed", "lexical", "semantic")

    @property
    def upper_bound(self) -> bool:
        return self.prefix == "truth"

    def write(self, case: "Case", model: "Model | None" = None) -> list[str]:
        """Messages, the best first."""
        write = import_module(f"{__name__}.{self.module}").write
        return list(write(case, model) if self.prompt else write(case))


_ZERO_SHOT = ("format", "diff")
_ONE_SHOT = (*_ZERO_SHOT, "example_diff", "example_message")
_ERI = System("eri", prompt="eri", slots=("examples", "diff"))
_OURS = System("commitwright", "linear", None, "commitwright", (*_ZERO_SHOT, "precedents", "notes"), True)

SYSTEMS = {
    "floor": System("floor", prefix="linear"),
    "nngen": System("nngen", example="nngen"),
    "zero_shot": System("one_shot", prompt="zero_shot", slots=_ZERO_SHOT),
    "rag": System("one_shot", example="pool", prompt="rag", slots=_ONE_SHOT),
    "arc_pr": System("one_shot", "classifier", "partition", "arc_pr", (*_ONE_SHOT, "type")),
    "arc_pr_golden": System("one_shot", "truth", "partition", "arc_pr", (*_ONE_SHOT, "type")),
    "race": System("race", example="pool", checkpoint=True),
    "eri_zero_shot": replace(_ERI, prompt="eri_zero_shot"),
    "eri_fixed": replace(_ERI, example="fixed"),
    "eri_lexical": replace(_ERI, example="lexical"),
    "eri_semantic": replace(_ERI, example="semantic"),
    "recent": System("recent", prompt="recent", slots=("recent", "diff"), history=True),
    "draft": System("draft", "linear", history=True),
    "commitwright": _OURS,
    "commitwright_tuned": replace(_OURS, tuned=True),
}
