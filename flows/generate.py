"""Has a model write a message for every case, in parallel shards."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import mean

from tqdm import tqdm

from commitwright.systems import System
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers.base import Rendering, Reply
from flows.pool import in_parallel

_SHARDS_A_WORKER = 8


@dataclass(frozen=True)
class Written:
    message: str
    replies: list[Reply]
    rejected: bool


def generate(
    title: str, system: System, cases: Sequence[Case], model: Callable[[], Model], workers: int
) -> list[Written]:
    """In the order of the cases. Raises if any request gets no answer."""
    progress = tqdm(desc=title, total=len(cases), unit="commit", mininterval=1)
    size = max(1, len(cases) // (workers * _SHARDS_A_WORKER))

    def write(shard: Sequence[Case]) -> list[Written]:
        written = []
        for case in shard:
            asked = model()
            written.append(Written(system.write(case, asked)[0], asked.replies, bool(asked.rejections)))
            progress.update()
        return written

    with progress:
        jobs = [partial(write, cases[start : start + size]) for start in range(0, len(cases), size)]
        return [written for shard in in_parallel("generate", title, jobs, workers) for written in shard]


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
