"""Trains RACE."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch

from commitwright.models import training
from commitwright.models.hub import revision_of
from commitwright.papers.onednn import with_onednn
from commitwright.papers.race.network import EncoderTexts, Race
from commitwright.store import fingerprint

_TRAINING_VERSION = 2  # raise it when the training code changes, so that no run resumes from an older state


@dataclass(frozen=True)
class Training:
    model: str
    max_tokens: int
    epochs: int
    minutes: float | None
    learning_rate: float
    batch_size: int
    seed: int


def train(rows: Sequence[tuple[EncoderTexts, str]], settings: Training, work: Path, output: Path) -> dict[str, Any]:
    """Takes inputs with their real messages. A run on the same data and settings resumes from `work`."""
    torch.manual_seed(settings.seed)
    race = with_onednn(Race(settings.model, model_max_length=settings.max_tokens))
    lengths = [len(texts.diff) + len(texts.retrieved_diff) for texts, _ in rows]
    batches = training.batches_by_length(lengths, settings.batch_size, settings.epochs, settings.seed)
    progress = training.train(
        race,
        lambda prepared, batch: prepared(*zip(*(rows[row] for row in batch), strict=True)),
        batches,
        training.Plan(settings.learning_rate, settings.minutes),
        work / f"{fingerprint(asdict(settings), revision_of(settings.model), rows, _TRAINING_VERSION)[:16]}.pt",
    )
    if training.is_main_process():
        race.save(output)
    seen = sum(map(len, batches[: progress.steps]))
    return {"model": settings.model, "examples": seen, "minutes": round(progress.seconds / 60, 1)}
