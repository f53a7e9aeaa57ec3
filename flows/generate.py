"""Has a model write a message for every case, in parallel shards."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from statistics import mean
from typing import TypeVar

from tqdm import tqdm

from commitwright.evaluate.cost import Written, written_by
from commitwright.systems import System
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers.base import Rendering
from flows.pool import Result, in_parallel

Asked = TypeVar("Asked")

_SHARDS_A_WORKER = 8


def generate(
    title: str, system: System, cases: Sequence[Case], model: Callable[[], Model], workers: int
) -> list[Written]:
    """In the order of the cases. Raises if any request gets no answer."""
    return in_shards(title, lambda case: written_by(system, case, model(), cached=True), cases, workers)


def in_shards(
    title: str, ask: Callable[[Asked], Result], items: Sequence[Asked], workers: int, unit: str = "commit"
) -> list[Result]:
    """The flow itself, which the judge's questions go through too."""
    progress = tqdm(desc=title, total=len(items), unit=unit, mininterval=1)
    size = max(1, len(items) // (workers * _SHARDS_A_WORKER))

    def work(shard: Sequence[Asked]) -> list[Result]:
        results = []
        for item in shard:
            results.append(ask(item))
            progress.update()
        return results

    with progress:
        jobs = [partial(work, items[start : start + size]) for start in range(0, len(items), size)]
        return [result for shard in in_parallel("generate", title, jobs, workers) for result in shard]


def try_renderings(
    title: str,
    system: System,
    trial: Sequence[tuple[Case, str]],
    models: Mapping[Rendering, Callable[[], Model]],
    workers: int,
) -> dict[Rendering, float]:
    """Scores each form of the prompt on validation commits: the mean of ROUGE-L on whole messages and on subjects."""
    from commitwright.evaluate.rouge import rouge_l, subject_rouge_l

    scores = {}
    for rendering, model in models.items():
        messages = generate(f"{title}, trying {rendering}", system, [case for case, _ in trial], model, workers)
        overlaps = (
            rouge_l(written.message, answer) + subject_rouge_l(written.message, answer, case.convention)
            for written, (case, answer) in zip(messages, trial, strict=True)
        )
        scores[rendering] = round(50 * mean(overlaps), 2)
    return scores
