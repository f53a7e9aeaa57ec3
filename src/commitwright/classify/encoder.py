"""Fine-tunes a transformer encoder to predict a change's type, and runs it."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate.utils import set_seed
from tqdm import tqdm
from transformers import AutoModelForSequenceClassification, AutoTokenizer, get_linear_schedule_with_warmup

from commitwright import training
from commitwright.changes.shorten import shorten
from commitwright.hub import revision_of
from commitwright.store import fingerprint

Labelled = Sequence[tuple[str, str]]
"""Pairs of diff and type."""

_RECIPE = 1  # raise it with any change to how training works, so that no run resumes from the old way
_SAVE_EVERY = 25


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
    inputs = [[(_text(diff, settings.max_tokens), label) for diff, label in part] for part in (train, valid)]
    work = work / fingerprint(asdict(settings), revision_of(settings.model), inputs, _RECIPE)[:16]
    work.mkdir(parents=True, exist_ok=True)
    checks = _train(train, valid, settings, work)
    best = _best(checks)
    shutil.copytree(work / f"step-{best}", output, dirs_exist_ok=True)
    return {"best_step": best, "valid_accuracy": {f"step_{step}": accuracy for step, accuracy in checks.items()}}


def predict(checkpoint: Path, diffs: Sequence[str]) -> list[str]:
    model = AutoModelForSequenceClassification.from_pretrained(checkpoint)
    tokenizer = AutoTokenizer.from_pretrained(checkpoint)
    return _predict(model.to("cuda" if torch.cuda.is_available() else "cpu"), tokenizer, diffs)


def _train(train: Labelled, valid: Labelled, settings: Training, work: Path) -> dict[int, float]:
    """Returns the validation accuracy after each checked step."""
    set_seed(settings.seed)
    accelerator = training.accelerator()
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
    batches = training.by_length(list(map(len, tokens)), settings.batch_size, settings.epochs, settings.seed)
    optimizer = torch.optim.AdamW(model.parameters(), lr=settings.learning_rate, weight_decay=0.0, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, int(settings.warmup * len(batches)), len(batches))
    model, optimizer = accelerator.prepare(model, optimizer)
    parts = {"model": accelerator.unwrap_model(model), "optimizer": optimizer, "schedule": schedule}
    done, checks = _restore(work / "state.pt", parts)
    check_every = math.ceil(len(batches) / settings.epochs / settings.checks_per_epoch)

    for step in tqdm(range(done + 1, len(batches) + 1), "fine-tuning", initial=done, total=len(batches), mininterval=2):
        torch.manual_seed(settings.seed + step)  # dropout then repeats itself after a resume
        batch = batches[step - 1]
        inputs = _pad(tokenizer, [tokens[row] for row in batch], accelerator.device)
        targets = torch.tensor([labels.index(train[row][1]) for row in batch], device=accelerator.device)
        accelerator.backward(model.train()(**inputs, labels=targets).loss)
        accelerator.clip_grad_norm_(model.parameters(), settings.clip)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        checking = step % check_every == 0 or step == len(batches)
        if checking:
            guesses = _predict(parts["model"], tokenizer, [diff for diff, _ in valid])
            checks[step] = sum(guess == label for guess, (_, label) in zip(guesses, valid, strict=True)) / len(valid)
            if _best(checks) == step:
                parts["model"].save_pretrained(work / f"step-{step}")
                tokenizer.save_pretrained(work / f"step-{step}")
        if checking or step % _SAVE_EVERY == 0:
            _save(work, parts if step < len(batches) else {}, step, checks)
    return checks


def _best(checks: dict[int, float]) -> int:
    return max(checks, key=lambda step: (checks[step], step))


def _save(work: Path, parts: dict[str, Any], step: int, checks: dict[int, float]) -> None:
    """Checkpoints are dropped only once the saved state no longer needs them."""
    states = {name: part.state_dict() for name, part in parts.items()}
    training.save(work / "state.pt", step=step, checks=checks, states=states)
    for beaten in set(checks) - {_best(checks) if checks else None}:
        shutil.rmtree(work / f"step-{beaten}", ignore_errors=True)


def _restore(path: Path, parts: dict[str, Any]) -> tuple[int, dict[int, float]]:
    if not (saved := training.restore(path)):
        return 0, {}
    for name, state in saved["states"].items():
        parts[name].load_state_dict(state)
    return saved["step"], saved["checks"]


def _text(diff: str, max_tokens: int) -> str:
    return shorten(diff, 3 * max_tokens)


def _encode(tokenizer: Any, diffs: Sequence[str]) -> list[list[int]]:
    return list(tokenizer([_text(diff, tokenizer.model_max_length) for diff in diffs], truncation=True)["input_ids"])


def _pad(tokenizer: Any, rows: list[list[int]], device: torch.device) -> Any:
    return tokenizer.pad({"input_ids": rows}, return_tensors="pt").to(device)


@torch.inference_mode()
def _predict(model: Any, tokenizer: Any, diffs: Sequence[str]) -> list[str]:
    tokens = _encode(tokenizer, diffs)
    order = sorted(range(len(tokens)), key=lambda row: len(tokens[row]))
    guesses: dict[int, int] = {}
    for start in range(0, len(order), 16):
        rows = order[start : start + 16]
        logits = model.eval()(**_pad(tokenizer, [tokens[row] for row in rows], model.device)).logits
        guesses.update(zip(rows, logits.argmax(-1).tolist(), strict=True))
    return [model.config.id2label[guesses[row]] for row in range(len(tokens))]
