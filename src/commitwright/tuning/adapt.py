"""Trains low-rank adapters on lessons, and merges them into an ordinary model if that does better."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import peft
import torch
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoTokenizer

from commitwright import training
from commitwright.errors import CommitwrightError
from commitwright.hub import pretrained, revision_of
from commitwright.store import fingerprint
from commitwright.tuning import kept
from commitwright.tuning.lessons import Lesson

Encoded = tuple[list[int], int]
"""A lesson's tokens, and how many of them are the answer."""

_RECIPE = 1  # raise it with any change to how training works, so that no run resumes from the old way
_ANSWER_TOKENS = 32
_RANK = 16


@dataclass(frozen=True)
class Tuning:
    model: str
    epochs: int = 1
    minutes: float | None = None
    learning_rate: float = 1e-3
    batch_size: int = 4
    seed: int = 0


def tune(
    train: Sequence[Lesson],
    held: Sequence[Lesson],
    settings: Tuning,
    work: Path,
    output: Path,
    commits: Sequence[str] = (),
) -> dict[str, Any]:
    """Replaces `output` only with a model that beats both the untuned one and any that is there, on `held`.

    A run on the same lessons and settings resumes from `work`. The ids of the lessons' `commits` go on record.
    """
    if not (train and held):
        raise CommitwrightError("there are no commits to tune on, or none to hold back")
    revision = revision_of(settings.model)
    state = work / f"{fingerprint(asdict(settings), revision, train, _RECIPE)[:16]}.pt"
    losses = {"present": _held_loss(*_load(str(output)), held)} if kept.about(output) else {}
    model, tokenizer = _load(settings.model)
    losses["untuned"] = _held_loss(model, tokenizer, held)

    torch.manual_seed(settings.seed)
    model = peft.get_peft_model(model, peft.LoraConfig(r=_RANK, lora_alpha=2 * _RANK, target_modules="all-linear"))
    # No gradient then has to pass through the lowest third of the layers.
    adapters = [weight for weight in model.parameters() if weight.requires_grad]
    for weight in adapters[: len(adapters) // 6 * 2]:
        weight.requires_grad = False
    rows = _encode(tokenizer, train)
    batches = training.by_length(
        [len(tokens) for tokens, _ in rows], settings.batch_size, settings.epochs, settings.seed
    )
    progress = training.descend(
        model,
        lambda prepared, batch: _losses(prepared, [rows[row] for row in batch]).mean(),
        batches,
        training.Plan(settings.learning_rate, settings.minutes),
        state,
    )
    if not training.leads():
        return {}
    # Judged as it will be stored, in half the space.
    model = model.merge_and_unload()
    for weight in model.parameters():
        weight.data = weight.data.bfloat16().float()
    best_before, losses["tuned"] = min(losses.values()), _held_loss(model, tokenizer, held)
    seen = [rows[row] for batch in batches[: progress.steps] for row in batch]
    report = {
        "base": settings.model,
        "revision": revision,
        "kept": losses["tuned"] < best_before,
        "held_back": len(held),
        "loss": losses,
        "lessons": len(seen),
        "tokens": sum(len(tokens) for tokens, _ in seen),
        "minutes": round(progress.seconds / 60, 1),
    }
    if report["kept"]:
        with kept.replacing(output, report | {"commits": list(commits)}) as folder:
            model.bfloat16().save_pretrained(folder)
            tokenizer.save_pretrained(folder)
    return report


def _load(name: str) -> tuple[Any, Any]:
    model = pretrained(AutoModelForCausalLM, name, dtype=torch.float32)
    return model.to(training.accelerator().device), pretrained(AutoTokenizer, name)


def _encode(tokenizer: Any, lessons: Sequence[Lesson]) -> list[Encoded]:
    answers = [tokenizer.encode(lesson.answer, add_special_tokens=False)[:_ANSWER_TOKENS] for lesson in lessons]
    return [
        (tokenizer.encode(lesson.prompt) + answer, len(answer)) for lesson, answer in zip(lessons, answers, strict=True)
    ]


def _losses(model: Any, rows: Sequence[Encoded]) -> torch.Tensor:
    """One for each token of an answer. Padding goes on the left, so that logits are needed only at the end."""
    device, longest = next(model.parameters()).device, max(size for _, size in rows)
    sequences = [torch.tensor(tokens, device=device) for tokens, _ in rows]
    padded = torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=-1, padding_side="left")
    real = padded[:, :-1] >= 0
    positions = (real.cumsum(1) - 1).clamp(min=0)
    inputs = {"input_ids": padded[:, :-1].clamp(min=0), "attention_mask": real, "position_ids": positions}
    logits = model(**inputs, logits_to_keep=longest, use_cache=False).logits
    asked = torch.tensor([[place >= longest - size for place in range(longest)] for _, size in rows], device=device)
    return torch.nn.functional.cross_entropy(logits[asked].float(), padded[:, -longest:][asked], reduction="none")


@torch.no_grad()
def _held_loss(model: Any, tokenizer: Any, held: Sequence[Lesson]) -> float:
    """In nats for each token of the real subjects."""
    rows = tqdm(_encode(tokenizer, held), "checking", unit="commit", mininterval=2, leave=False)
    return round(float(torch.cat([_losses(model.eval(), [row]) for row in rows]).mean()), 4)
