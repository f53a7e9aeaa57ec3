"""The one training loop: batches of like lengths, any number of processes, and a state that survives a kill."""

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

_BATCHES_A_BUCKET = 20
_SECONDS_A_SAVE = 20
_WORK_PER_SAVE = 30
"""A large state is saved less often: after this many times as long as its last save took."""
_WARMUP = 0.03


@dataclass(frozen=True)
class Progress:
    steps: int
    seconds: float


def _rise_and_fall(step: int, steps: int, done: float) -> float:
    return min((done + 1 / steps) / _WARMUP, 1 - done)


@dataclass(frozen=True)
class Plan:
    rate: float
    minutes: float | None = None
    clip: float = 1.0
    seed: int = 0
    schedule: Callable[[int, int, float], float] = _rise_and_fall
    """The share of the rate, from the steps taken, all steps, and the share of the steps or minutes that is spent."""


def accelerator() -> Accelerator:
    """With mixed precision on a GPU. Most processors only emulate half precision, slowly."""
    if torch.cuda.is_available():
        return Accelerator(mixed_precision="bf16" if torch.cuda.is_bf16_supported() else "fp16")
    return Accelerator(mixed_precision="no", cpu="WORLD_SIZE" in os.environ)


def leads() -> bool:
    """False in all but the first of the processes of `accelerate launch`. Only the first writes files."""
    return os.environ.get("RANK", "0") == "0"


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
    with replacing(path) as partial, partial.open("wb") as file:
        torch.save(state, file)


def descend(
    model: Any,
    loss_of: Callable[[Any, list[int]], torch.Tensor],
    batches: Sequence[list[int]],
    plan: Plan,
    state: Path,
    after: Callable[[int], bool] = lambda step: False,
) -> Progress:
    """Trains in place, resuming from `state`. Several processes share each batch.

    Only the first of them calls `after` with each step's number. If that gives True, the state is saved at once.
    """
    trained = {name: weight for name, weight in model.named_parameters() if weight.requires_grad}
    machine = accelerator()
    prepared = machine.prepare(model)
    optimizer = machine.prepare(torch.optim.AdamW(trained.values(), plan.rate, weight_decay=0, fused=True))
    saved = torch.load(state, map_location="cpu", weights_only=True) if state.exists() else {}
    step, earlier, start = saved.get("step", 0), saved.get("seconds", 0.0), time.monotonic()
    model.load_state_dict(saved.get("weights", {}), strict=False)
    if "optimizer" in saved:
        optimizer.load_state_dict(saved["optimizer"])
    seconds, next_save = earlier, earlier + _SECONDS_A_SAVE

    def done() -> float:
        return float(max(step / len(batches), seconds / 60 / plan.minutes if plan.minutes else 0))

    layout = "{l_bar}{bar}| {elapsed}{postfix}"
    with tqdm(desc="training", total=100, bar_format=layout, mininterval=2, disable=done() >= 1 or not leads()) as bar:
        if 0 < done() < 1:
            bar.write(f"going on from step {step}", sys.stderr)
        while done() < 1:
            torch.manual_seed(plan.seed + step)  # dropout then repeats itself after a resume
            optimizer.param_groups[0]["lr"] = plan.rate * plan.schedule(step, len(batches), done())
            batch = batches[step]
            share = batch[machine.process_index :: machine.num_processes]
            # A process whose share is empty still has to join in the averaging of gradients.
            loss = loss_of(prepared.train(), share or batch[:1])
            machine.backward(loss * (len(share) * machine.num_processes / len(batch)))
            machine.clip_grad_norm_(trained.values(), plan.clip)
            optimizer.step()
            optimizer.zero_grad()
            step, (seconds,) = step + 1, broadcast_object_list([earlier + time.monotonic() - start])
            if not leads():
                continue
            bar.set_postfix_str(f"step {step}, loss {loss.item():.2f}", refresh=False)
            bar.update(100 * min(done(), 1) - bar.n)
            if after(step) or done() >= 1 or seconds >= next_save:
                going_on, began = {"optimizer": optimizer.state_dict()} if done() < 1 else {}, time.monotonic()
                save(state, step=step, seconds=seconds, weights=trained, **going_on)
                next_save = seconds + max(_SECONDS_A_SAVE, _WORK_PER_SAVE * (time.monotonic() - began))
    model.eval()
    return Progress(step, seconds)
