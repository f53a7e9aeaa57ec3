"""What all our training loops share: batches of like lengths, and a state that survives a kill."""

import random
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from tqdm import tqdm

_BATCHES_A_BUCKET = 20
_SECONDS_A_SAVE = 20
_WORK_PER_SAVE = 30
"""A large state is saved less often: after this many times as long as its last save took."""
_WARMUP = 0.03


@dataclass(frozen=True)
class Progress:
    steps: int
    seconds: float


def accelerator() -> Accelerator:
    """With mixed precision on a GPU. Most processors only emulate half precision, slowly."""
    half = "bf16" if torch.cuda.is_available() and torch.cuda.is_bf16_supported() else "fp16"
    return Accelerator(mixed_precision=half if torch.cuda.is_available() else "no")


def by_length(lengths: Sequence[int], size: int, epochs: int, seed: int) -> list[list[int]]:
    """Every epoch's batches, of rows with like lengths so that little is spent on padding."""
    chance, batches = random.Random(seed), []
    for _ in range(epochs):
        rows = chance.sample(range(len(lengths)), len(lengths))
        epoch = []
        for start in range(0, len(rows), size * _BATCHES_A_BUCKET):
            bucket = sorted(rows[start : start + size * _BATCHES_A_BUCKET], key=lengths.__getitem__)
            epoch += [bucket[first : first + size] for first in range(0, len(bucket), size)]
        batches += chance.sample(epoch, len(epoch))
    return batches


def save(path: Path, **state: Any) -> None:
    """Replaces the saved state in one move."""
    path.parent.mkdir(parents=True, exist_ok=True)
    torch.save(state, path.with_suffix(".partial"))
    path.with_suffix(".partial").replace(path)


def restore(path: Path) -> Mapping[str, Any]:
    return dict(torch.load(path, map_location="cpu", weights_only=True)) if path.exists() else {}


def descend(
    model: Any,
    loss_of: Callable[[Any, list[int]], torch.Tensor],
    batches: Sequence[list[int]],
    rate: float,
    minutes: float | None,
    state: Path,
) -> Progress:
    """Trains in place, resuming from `state`. The rate falls to nothing as the batches or the minutes run out."""
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    machine = accelerator()
    prepared, optimizer = machine.prepare(model, torch.optim.AdamW(trained.values(), rate, weight_decay=0))
    saved = restore(state)
    step, earlier, start = saved.get("step", 0), saved.get("seconds", 0.0), time.monotonic()
    model.load_state_dict(saved.get("weights", {}), strict=False)
    if "optimizer" in saved:
        optimizer.load_state_dict(saved["optimizer"])
    seconds, next_save = earlier, earlier + _SECONDS_A_SAVE

    def done() -> float:
        return float(max(step / len(batches), seconds / 60 / minutes if minutes else 0))

    with tqdm(desc="training", total=100, bar_format="{l_bar}{bar}| {elapsed}{postfix}", mininterval=2) as bar:
        while done() < 1:
            torch.manual_seed(step)  # dropout then repeats itself after a resume
            optimizer.param_groups[0]["lr"] = rate * min((done() + 1 / len(batches)) / _WARMUP, 1 - done())
            machine.backward(loss := loss_of(prepared.train(), batches[step]))
            machine.clip_grad_norm_(trained.values(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
            step, seconds = step + 1, earlier + time.monotonic() - start
            bar.set_postfix_str(f"step {step}, loss {loss.item():.2f}", refresh=False)
            bar.update(100 * min(done(), 1) - bar.n)
            if done() >= 1 or seconds >= next_save:
                going_on = {"optimizer": optimizer.state_dict()} if done() < 1 else {}
                save(state, step=step, seconds=seconds, weights=trained, **going_on)
                took = earlier + time.monotonic() - start - seconds
                next_save = seconds + max(_SECONDS_A_SAVE, _WORK_PER_SAVE * took)
    model.eval()
    return Progress(step, seconds)
