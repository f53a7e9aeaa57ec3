"""Trains RACE."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from commitwright import training
from commitwright.hub import revision_of
from commitwright.store import fingerprint
from commitwright.systems.race.network import Inputs, Race

_RECIPE = 1  # raise it with any change to how training works, so that no run resumes from the old way


@dataclass(frozen=True)
class Training:
    model: str
    max_tokens: int
    epochs: int
    minutes: float | None
    learning_rate: float
    batch_size: int
    seed: int


def train(rows: Sequence[tuple[Inputs, str]], settings: Training, work: Path, output: Path) -> dict[str, Any]:
    """Takes inputs with their real messages. A run on the same data and settings resumes from `work`."""
    torch.manual_seed(settings.seed)
    race = Race(settings.model, model_max_length=settings.max_tokens)
    lengths = [len(inputs.diff) + len(inputs.retrieved_diff) for inputs, _ in rows]
    batches = training.by_length(lengths, settings.batch_size, settings.epochs, settings.seed)
    progress = training.descend(
        race,
        lambda prepared, batch: prepared(*zip(*(rows[row] for row in batch), strict=True)),
        batches,
        training.Plan(settings.learning_rate, settings.minutes),
        work / f"{fingerprint(asdict(settings), revision_of(settings.model), rows, _RECIPE)[:16]}.pt",
    )
    if training.leads():
        race.save(output)
    seen = sum(map(len, batches[: progress.steps]))
    return {"model": settings.model, "examples": seen, "minutes": round(progress.seconds / 60, 1)}
