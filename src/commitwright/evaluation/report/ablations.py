"""The tracked ablations: one corpus scored at several values of one parameter."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import Field

from commitwright.evaluation import documents
from commitwright.evaluation.table import Estimate

FOLDER = Path("metrics", "ablations")


@dataclass(frozen=True)
class Scored:
    n: int
    subject_rouge_l: Estimate


@dataclass(frozen=True)
class Ablation:
    corpus: str
    parameter: str
    runs: Annotated[dict[str, Annotated[dict[str, Scored], Field(min_length=1)]], Field(min_length=1)]
    """By the parameter's value, then system."""

    @property
    def systems(self) -> list[str]:
        return list(dict.fromkeys(system for run in self.runs.values() for system in run))


def ablations_of(corpus: str) -> dict[str, Ablation]:
    found = {path.stem: documents.read(path, Ablation, "an ablation") for path in sorted(FOLDER.glob("*.json"))}
    return {name: ablation for name, ablation in found.items() if ablation.corpus == corpus}
