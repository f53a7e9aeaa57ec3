"""Fine-tunes a model with LoRA, and stores the merged model if its validation loss is lower than before."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import peft
import torch
from tqdm import tqdm
from transformers import AutoModelForCausalLM, AutoTokenizer

from commitwright.engine.small_model.examples import TrainingExample
from commitwright.errors import CommitwrightError
from commitwright.models import checkpoint, training
from commitwright.models.hub import pretrained, revision_of
from commitwright.store import fingerprint

Encoded = tuple[list[int], int]
"""An example's tokens, and how many of the last ones are the answer."""

_TRAINING_VERSION = 1  # raise it when the training code changes, so that no run resumes from an older state
_ANSWER_TOKENS = 32
_LORA_RANK = 16


@dataclass(frozen=True)
class Tuning:
    model: str
    epochs: int = 1
    minutes: float | None = None
    learning_rate: float = 1e-3
    batch_size: int = 4
    seed: int = 0


def tune(
    train: Sequence[TrainingExample],
    validation: Sequence[TrainingExample],
    settings: Tuning,
    work: Path,
    output: Path,
    commits: Sequence[str] = (),
) -> dict[str, Any]:
    """Replaces `output` only with a model that beats both the untuned one and any that is there, on `validation`.

    A run with the same examples and settings resumes from `work`. `commits` are the ids of the training commits,
    which are stored with the model so that it is never scored on them.
    """
    if not (train and validation):
        raise CommitwrightError("there are no commits to tune on, or none to hold back")
    revision = revision_of(settings.model)
    state = work / f"{fingerprint(asdict(settings), revision, train, _TRAINING_VERSION)[:16]}.pt"
    losses = {"present": _validation_loss(*_load(str(output)), validation)} if checkpoint.load_metadata(output) else {}
    model, tokenizer = _load(settings.model)
    losses["untuned"] = _validation_loss(model, tokenizer, validation)

    torch.manual_seed(settings.seed)
    model = peft.get_peft_model(
        model, peft.LoraConfig(r=_LORA_RANK, lora_alpha=2 * _LORA_RANK, target_modules="all-linear")
    )
    # Freezing the lowest third of the adapters, two weights each, shortens the backward pass.
    adapters = [weight for weight in model.parameters() if weight.requires_grad]
    for weight in adapters[: len(adapters) // 6 * 2]:
        weight.requires_grad = False
    rows = _encode(tokenizer, train)
    batches = training.batches_by_length(
        [len(tokens) for tokens, _ in rows], settings.batch_size, settings.epochs, settings.seed
    )
    progress = training.train(
        model,
        lambda prepared, batch: _losses(prepared, [rows[row] for row in batch]).mean(),
        batches,
        training.Plan(settings.learning_rate, settings.minutes),
        state,
    )
    if not training.is_main_process():
        return {}
    # The model is stored in bfloat16, so its loss is measured with weights rounded to that.
    model = model.merge_and_unload()
    for weight in model.parameters():
        weight.data = weight.data.bfloat16().float()
    best_before, losses["tuned"] = min(losses.values()), _validation_loss(model, tokenizer, validation)
    seen = [rows[row] for batch in batches[: progress.steps] for row in batch]
    report = {
        "base": settings.model,
        "revision": revision,
        "kept": losses["tuned"] < best_before,
        "held_back": len(validation),
        "loss": losses,
        "lessons": len(seen),
        "tokens": sum(len(tokens) for tokens, _ in seen),
        "minutes": round(progress.seconds / 60, 1),
    }
    if report["kept"]:
        with checkpoint.replacing(output, report | {"commits": list(commits)}) as folder:
            model.bfloat16().save_pretrained(folder)
            tokenizer.save_pretrained(folder)
    return report


def _load(name: str) -> tuple[Any, Any]:
    model = pretrained(AutoModelForCausalLM, name, dtype=torch.float32)
    return model.to(training.accelerator().device), pretrained(AutoTokenizer, name)


def _encode(tokenizer: Any, examples: Sequence[TrainingExample]) -> list[Encoded]:
    answers = [tokenizer.encode(example.answer, add_special_tokens=False)[:_ANSWER_TOKENS] for example in examples]
    return [
        (tokenizer.encode(example.prompt) + answer, len(answer))
        for example, answer in zip(examples, answers, strict=True)
    ]


def _losses(model: Any, rows: Sequence[Encoded]) -> torch.Tensor:
    """The loss of each answer token. Padding goes on the left, so that logits are needed only at the end."""
    device, longest = next(model.parameters()).device, max(size for _, size in rows)
    sequences = [torch.tensor(tokens, device=device) for tokens, _ in rows]
    padded = torch.nn.utils.rnn.pad_sequence(sequences, batch_first=True, padding_value=-1, padding_side="left")
    mask = padded[:, :-1] >= 0
    positions = (mask.cumsum(1) - 1).clamp(min=0)
    inputs = {"input_ids": padded[:, :-1].clamp(min=0), "attention_mask": mask, "position_ids": positions}
    logits = model(**inputs, logits_to_keep=longest, use_cache=False).logits
    is_answer = torch.tensor([[place >= longest - size for place in range(longest)] for _, size in rows], device=device)
    return torch.nn.functional.cross_entropy(
        logits[is_answer].float(), padded[:, -longest:][is_answer], reduction="none"
    )


@torch.no_grad()
def _validation_loss(model: Any, tokenizer: Any, validation: Sequence[TrainingExample]) -> float:
    """The mean cross-entropy of the real subjects, in nats per token."""
    rows = tqdm(_encode(tokenizer, validation), "checking", unit="commit", mininterval=2, leave=False)
    return round(float(torch.cat([_losses(model.eval(), [row]) for row in rows]).mean()), 4)
