"""The methods that can be compared. A new one is a module with a `System` in it, and one line below."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from commitwright.evaluation.systems.base import System

_BASELINES, _OURS = f"{__name__}.baselines", f"{__name__}.ours"
_ARC_PR, _ERICOMMITTER = "commitwright.papers.arc_pr.systems", "commitwright.papers.ericommitter.systems"

SYSTEMS = {
    "floor": _BASELINES,
    "nngen": "commitwright.papers.nngen.system",
    "zero_shot": _ARC_PR,
    "zero_shot_format": _ARC_PR,
    "rag": _ARC_PR,
    "arc_pr": _ARC_PR,
    "arc_pr_golden": _ARC_PR,
    "race": "commitwright.papers.race.system",
    "eri_zero_shot": _ERICOMMITTER,
    "eri_fixed": _ERICOMMITTER,
    "eri_lexical": _ERICOMMITTER,
    "eri_semantic": _ERICOMMITTER,
    "recent": _BASELINES,
    "draft": _OURS,
    "commitwright": _OURS,
    "commitwright_tuned": _OURS,
}
"""The module that defines each system, under its name in capitals."""


def load_system(name: str) -> "System":
    system: System = getattr(import_module(SYSTEMS[name]), name.upper())
    return system
