"""Has a model write a message for every commit, in parallel shards."""

import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass, field
from functools import cache, partial
from statistics import mean
from typing import TypeVar

from tqdm import tqdm

from commitwright.engine.inputs import Inputs
from commitwright.engine.prompter import Prompter, PromptSettings
from commitwright.errors import CommitwrightError
from commitwright.evaluation.cost import Written, written_by
from commitwright.evaluation.systems import load_system
from commitwright.evaluation.unanswered import Unanswered
from commitwright.models.base import PromptFormat
from commitwright.models.cache import CachedBackend, CacheMiss, CacheOnlyBackend, key_of, save_replies
from commitwright.models.repeat import Repeat
from commitwright.models.replies import first_line
from commitwright.store import Store
from flows.cluster import MODEL_IN_USE
from flows.cores import local_threads, takes_parallel_requests
from flows.pool import Result, in_parallel
from flows.project.backends import backend_named
from flows.project.params import Runtime
from flows.project.run import cache_folder
from flows.spending import metered

Asked = TypeVar("Asked")

_SHARDS_A_WORKER, _LARGEST_SHARD = 8, 16
_REPLIES = "replies.sqlite"


@dataclass(frozen=True)
class NamedModel:
    """A model that any process can open. Keys stay in the environment of each."""

    name: str
    runtime: Runtime = field(hash=False)
    repeat: int = 0
    host: str = socket.gethostname()


@cache
def open_replies(name: str = _REPLIES) -> Store:
    return Store(cache_folder() / name)


@cache
def backend_of(model: NamedModel) -> CachedBackend:
    """SQLite cannot be shared between machines, so each other one has a file of its own."""
    here = socket.gethostname()
    store = open_replies(_REPLIES if here == model.host else f"replies-{here}.sqlite")
    backend = metered(backend_named(model.name, model.runtime), model.name, model.runtime)
    return CachedBackend(Repeat(backend, model.repeat), store, exact=True)


def unanswered_by(model: str, runtime: Runtime, repeat: int = 0) -> Unanswered:
    return Unanswered(backend_named(model, runtime), open_replies(), exact=True, repeat=repeat)


def generate(
    title: str, system: str, commits: Sequence[Inputs], settings: PromptSettings, model: NamedModel
) -> list[Written]:
    """In the order of the commits. Raises if any request gets no answer."""
    backend, written = backend_of(model), {}
    from_cache = Prompter(CacheOnlyBackend(backend, open_replies(), exact=True), settings)
    for number, inputs in enumerate(commits):
        with suppress(CacheMiss):
            written[number] = written_by(load_system(system), inputs, from_cache, cached=True)
    left = [number for number in range(len(commits)) if number not in written]

    def store(item: Written) -> None:
        """A worker on another machine has stored its replies only there."""
        save_replies(
            open_replies(), {key_of(backend.identity, request): reply for request, reply in item.suggestion.exchanges}
        )

    most = model.runtime.concurrency
    with local_threads(model.name, most) if backend.local and left else nullcontext(most) as threads:
        write = partial(_write, model, backend.identity, system, settings)
        answers = in_shards(title, write, [commits[n] for n in left], threads, runtime=model.runtime, arrived=store)
    written |= dict(zip(left, answers, strict=True))
    return [written[number] for number in range(len(commits))]


def _write(model: NamedModel, identity: str, system: str, settings: PromptSettings, inputs: Inputs) -> Written:
    with MODEL_IN_USE:
        backend = backend_of(model)
    if backend.identity != identity:
        raise CommitwrightError(f"a worker has {backend.identity}, but the run has {identity}; it sent nothing")
    with MODEL_IN_USE if backend.local and not takes_parallel_requests(model.name) else nullcontext():
        return written_by(load_system(system), inputs, Prompter(backend, settings), cached=True)


def in_shards(
    title: str,
    ask: Callable[[Asked], Result],
    items: Sequence[Asked],
    threads: int,
    unit: str = "commit",
    runtime: Runtime | None = None,
    arrived: Callable[[Result], object] = lambda result: None,
) -> list[Result]:
    """The flow itself, which the judge's questions go through too."""
    size = min(max(1, len(items) // (threads * _SHARDS_A_WORKER)), _LARGEST_SHARD)
    jobs = [partial(_each, ask, items[start : start + size]) for start in range(0, len(items), size)]
    with tqdm(desc=title, total=len(items), unit=unit, mininterval=1, disable=not items) as progress:

        def note(_: int, results: list[Result]) -> None:
            progress.update(len(_each(arrived, results)))

        return [result for shard in in_parallel("generate", title, jobs, threads, runtime, note) for result in shard]


def _each(ask: Callable[[Asked], Result], items: Sequence[Asked]) -> list[Result]:
    return list(map(ask, items))


def try_formats(
    title: str,
    system: str,
    trial: Sequence[tuple[Inputs, str]],
    forms: Mapping[PromptFormat, PromptSettings],
    model: NamedModel,
) -> dict[PromptFormat, float]:
    """Scores each form of the prompt on validation commits: the mean of ROUGE-L on whole messages and on subjects."""
    from commitwright.evaluation.metrics.rouge import rouge_l, subject_rouge_l

    scores = {}
    for rendering, settings in forms.items():
        messages = generate(f"{title}, trying {rendering}", system, [inputs for inputs, _ in trial], settings, model)
        lines = [first_line(written.message) for written in messages]
        overlaps = (
            rouge_l(line, answer) + subject_rouge_l(line, answer, inputs.convention)
            for line, (inputs, answer) in zip(lines, trial, strict=True)
        )
        scores[rendering] = round(50 * mean(overlaps), 2)
    return scores
