"""The training loop that all models share. It runs on any number of processes and resumes after an interruption."""

import os
import random
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list
from tqdm import tqdm

from commitwright.disk import replacing

_BATCHES_PER_BUCKET = 20
_SECONDS_A_SAVE = 20
_WORK_PER_SAVE = 30
"""Between two saves, training runs for at least this many times as long as the last save took."""
_WARMUP_SHARE = 0.03
"""The share of training in which the learning rate rises."""


@dataclass(frozen=True)
class Progress:
    steps: int
    seconds: float


def _linear_with_warmup(step: int, steps: int, done: float) -> float:
    return min((done + 1 / steps) / _WARMUP_SHARE, 1 - done)


@dataclass(frozen=True)
class Plan:
    learning_rate: float
    minutes: float | None = None
    max_grad_norm: float = 1.0
    seed: int = 0
    schedule: Callable[[int, int, float], float] = _linear_with_warmup
    """Gives the factor for the learning rate from the step, the number of steps, and the share of training done."""


def accelerator() -> Accelerator:
    """With mixed precision on a GPU. Most processors only emulate half precision, slowly."""
    if torch.cuda.is_available():
        return Accelerator(mixed_precision="bf16" if torch.cuda.is_bf16_supported() else "fp16")
    return Accelerator(mixed_precision="no", cpu="WORLD_SIZE" in os.environ)


def is_main_process() -> bool:
    """False in all but the first of the processes of `accelerate launch`. Only the first writes files."""
    return os.environ.get("RANK", "0") == "0"


def batches_by_length(lengths: Sequence[int], size: int, epochs: int, seed: int) -> list[list[int]]:
    """Every epoch's batches, each of rows with similar lengths so that they need little padding."""
    rng, batches = random.Random(seed), []
    for _ in range(epochs):
        rows = rng.sample(range(len(lengths)), len(lengths))
        epoch = []
        for start in range(0, len(rows), size * _BATCHES_PER_BUCKET):
            bucket = sorted(rows[start : start + size * _BATCHES_PER_BUCKET], key=lengths.__getitem__)
            epoch += [bucket[first : first + size] for first in range(0, len(bucket), size)]
        batches += rng.sample(epoch, len(epoch))
    return batches


def save(path: Path, **state: Any) -> None:
    with replacing(path) as partial, partial.open("wb") as file:
        torch.save(state, file)


def train(
    model: Any,
    loss_of: Callable[[Any, list[int]], torch.Tensor],
    batches: Sequence[list[int]],
    plan: Plan,
    state: Path,
    after_step: Callable[[int], bool] = lambda step: False,
) -> Progress:
    """Trains in place, resuming from `state`. Several processes share each batch.

    Only the first of them calls `after_step` with each step's number. If that returns True, the state is saved at once.
    """
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    runtime = accelerator()
    prepared = runtime.prepare(model)
    optimizer = runtime.prepare(torch.optim.AdamW(trained.values(), plan.learning_rate, weight_decay=0, fused=True))
    saved = torch.load(state, map_location="cpu", weights_only=True) if state.exists() else {}
    step, earlier, start = saved.get("step", 0), saved.get("seconds", 0.0), time.monotonic()
    model.load_state_dict(saved.get("weights", {}), strict=False)
    if "optimizer" in saved:
        optimizer.load_state_dict(saved["optimizer"])
    seconds, next_save = earlier, earlier + _SECONDS_A_SAVE

    def done() -> float:
        return float(max(step / len(batches), seconds / 60 / plan.minutes if plan.minutes else 0))

    layout = "{l_bar}{bar}| {elapsed}{postfix}"
    with tqdm(
        desc="training", total=100, bar_format=layout, mininterval=2, disable=done() >= 1 or not is_main_process()
    ) as bar:
        if 0 < done() < 1:
            bar.write(f"going on from step {step}", sys.stderr)
        while done() < 1:
            torch.manual_seed(plan.seed + step)  # dropout then repeats itself after a resume
            optimizer.param_groups[0]["lr"] = plan.learning_rate * plan.schedule(step, len(batches), done())
            batch = batches[step]
            share = batch[runtime.process_index :: runtime.num_processes]
            # A process whose share is empty still has to join in the averaging of gradients.
            loss = loss_of(prepared.train(), share or batch[:1])
            runtime.backward(loss * (len(share) * runtime.num_processes / len(batch)))
            runtime.clip_grad_norm_(trained.values(), plan.max_grad_norm)
            optimizer.step()
            optimizer.zero_grad()
            step, (seconds,) = step + 1, broadcast_object_list([earlier + time.monotonic() - start])
            if not is_main_process():
                continue
            bar.set_postfix_str(f"step {step}, loss {loss.item():.2f}", refresh=False)
            bar.update(100 * min(done(), 1) - bar.n)
            if after_step(step) or done() >= 1 or seconds >= next_save:
                optimizer_state, began = {"optimizer": optimizer.state_dict()} if done() < 1 else {}, time.monotonic()
                save(state, step=step, seconds=seconds, weights=trained, **optimizer_state)
                next_save = seconds + max(_SECONDS_A_SAVE, _WORK_PER_SAVE * (time.monotonic() - began))
    model.eval()
    return Progress(step, seconds)
