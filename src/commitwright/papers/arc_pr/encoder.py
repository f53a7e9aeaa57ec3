"""Fine-tunes a transformer encoder to predict a change's type, and runs it."""

import json
import math
import re
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import set_seed
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from commitwright import disk
from commitwright.models import training
from commitwright.models.hub import revision_of
from commitwright.store import fingerprint

Labelled = Sequence[tuple[str, str]]
"""Pairs of diff and type."""

_TRAINING_VERSION = 3  # raise it when the training code changes, so that no run resumes from an older state
_HUNK_NUMBERS = re.compile(r"^@@ [-+0-9, ]+ @@", re.M)
_FILE_HEADING = re.compile(r"^diff --git a/.* b/(.*)$", re.M)
_LINE_CHARS, _CHARS_PER_TOKEN = 200, 3
_PREDICTION_BATCH = 16


@dataclass(frozen=True)
class Training:
    model: str
    max_tokens: int
    epochs: int
    learning_rate: float
    batch_size: int
    warmup: float
    clip: float
    checks_per_epoch: int
    seed: int


def finetune(train: Labelled, valid: Labelled, settings: Training, work: Path, output: Path) -> dict[str, Any]:
    """Writes the checkpoint that does best on `valid`. A run on the same data and settings resumes from `work`."""
    inputs = [[(input_text(diff, settings.max_tokens), label) for diff, label in part] for part in (train, valid)]
    work = work / fingerprint(asdict(settings), revision_of(settings.model), inputs, _TRAINING_VERSION)[:16]
    work.mkdir(parents=True, exist_ok=True)
    record = work / "checks.json"
    checks = dict(json.loads(record.read_bytes())) if record.exists() else {}
    batches = math.ceil(len(train) / settings.batch_size) * settings.epochs
    if batches not in checks:
        _train(train, valid, settings, record, checks)
    if not training.is_main_process():
        return {}
    best = _best(checks)
    shutil.copytree(work / f"step-{best}", output, dirs_exist_ok=True)
    return {"best_step": best, "valid_accuracy": {f"step_{step}": accuracy for step, accuracy in checks.items()}}


def predict(checkpoint: Path, diffs: Sequence[str]) -> list[str]:
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    return _predict(model.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer, diffs)


def _train(train: Labelled, valid: Labelled, settings: Training, record: Path, checks: dict[int, float]) -> None:
    """Adds each validation accuracy to `checks` and to the file `record`. The best checkpoint is saved beside it."""
    set_seed(settings.seed)
    labels = sorted({label for _, label in train})
    labels *= 2 if len(labels) == 1 else 1  # transformers takes a single output for a regression
    tokenizer = AutoTokenizer.from_pretrained(settings.model, model_max_length=settings.max_tokens)
    model = AutoModelForSequenceClassification.from_pretrained(
        settings.model,
        id2label=dict(enumerate(labels)),
        label2id={label: number for number, label in enumerate(labels)},
        problem_type="single_label_classification",
        ignore_mismatched_sizes=True,
        dtype=torch.float32,
    )
    tokens = _encode(tokenizer, [diff for diff, _ in train])
    batches = training.batches_by_length(list(map(len, tokens)), settings.batch_size, settings.epochs, settings.seed)
    check_every = math.ceil(len(batches) / settings.epochs / settings.checks_per_epoch)
    warmup, work = int(settings.warmup * len(batches)), record.parent

    def schedule(step: int, steps: int, _: float) -> float:
        return step / warmup if step < warmup else (steps - step) / (steps - warmup)

    def loss_of(prepared: Any, batch: list[int]) -> Any:
        targets = torch.tensor([labels.index(train[row][1]) for row in batch], device=model.device)
        return prepared(**_pad(tokenizer, [tokens[row] for row in batch], model.device), labels=targets).loss

    def check(step: int) -> bool:
        if step in checks or (step % check_every and step < len(batches)):
            return False
        predictions = _predict(model, tokenizer, [diff for diff, _ in valid])
        checks[step] = sum(predicted == label for predicted, (_, label) in zip(predictions, valid, strict=True)) / len(
            valid
        )
        if _best(checks) == step:
            model.save_pretrained(work / f"step-{step}")
            tokenizer.save_pretrained(work / f"step-{step}")
        disk.write(record, json.dumps(list(checks.items())))
        for beaten in checks.keys() - {_best(checks)}:
            shutil.rmtree(work / f"step-{beaten}", ignore_errors=True)
        return True

    plan = training.Plan(settings.learning_rate, None, settings.clip, settings.seed + 1, schedule)
    training.train(model, loss_of, batches, plan, work / "state.pt", check)
    if training.is_main_process():
        (work / "state.pt").unlink()


def _best(checks: dict[int, float]) -> int:
    return max(checks, key=lambda step: (checks[step], step))


def input_text(diff: str, max_tokens: int) -> str:
    """Shortens a diff: drops line numbers and indentation, then if need be unchanged lines, then its end.

    Stored checkpoints were trained on this form.
    """
    limit = _CHARS_PER_TOKEN * max_tokens
    diff = _HUNK_NUMBERS.sub("@@", _FILE_HEADING.sub(r"file \1", diff))
    lines = [line[:1] + line[1:].strip() if line[:1] in "+- " else line for line in diff.split("\n")]
    lines = [line[:_LINE_CHARS] for line in lines if line.strip("+- @") and not line.startswith("\\")]
    if sum(len(line) + 1 for line in lines) > limit:
        lines = [line for line in lines if not line.startswith(" ")]
    text = "\n".join(lines)
    if len(text) <= limit:
        return text
    end = text.rfind("\n", 0, limit + 1)
    return text[: end if end > limit // 2 else limit]


def _encode(tokenizer: Any, diffs: Sequence[str]) -> list[list[int]]:
    texts = [input_text(diff, tokenizer.model_max_length) for diff in diffs]
    return list(tokenizer(texts, truncation=True)["input_ids"])


def _pad(tokenizer: Any, rows: list[list[int]], device: torch.device) -> Any:
    return tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(device)


@torch.inference_mode()
def _predict(model: Any, tokenizer: Any, diffs: Sequence[str]) -> list[str]:
    tokens = _encode(tokenizer, diffs)
    order = sorted(range(len(tokens)), key=lambda row: len(tokens[row]))
    predictions: dict[int, int] = {}
    for start in range(0, len(order), _PREDICTION_BATCH):
        rows = order[start : start + _PREDICTION_BATCH]
        logits = model.eval()(**_pad(tokenizer, [tokens[row] for row in rows], model.device)).logits
        predictions.update(zip(rows, logits.argmax(-1).tolist(), strict=True))
    return [model.config.id2label[predictions[row]] for row in range(len(tokens))]
