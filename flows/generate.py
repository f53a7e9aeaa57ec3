"""Has a model write a message for every case, in parallel shards."""

import socket
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cache, partial
from statistics import mean
from typing import TypeVar

from tqdm import tqdm

from commitwright.errors import CommitwrightError
from commitwright.evaluate.cost import Written, written_by
from commitwright.store import Store
from commitwright.systems import System
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers.base import Rendering, Reply, Writer
from commitwright.writers.cache import CachedWriter, StoredWriter, Unanswered, keep, key_of
from flows.cluster import MODEL_IN_USE
from flows.pool import Result, in_parallel
from stages.params import Runtime
from stages.run import cache_folder, writer_named

Asked = TypeVar("Asked")
Prompting = Callable[[Writer], Model]
"""Makes a fresh model, which holds the replies for a single case."""

_SHARDS_A_WORKER, _LARGEST_SHARD = 8, 16
_REPLIES = "replies.sqlite"


@dataclass(frozen=True)
class Author:
    """A model by name, which any process can open. Keys stay in the environment of each."""

    model: str
    runtime: Runtime
    host: str = socket.gethostname()


@cache
def open_replies(name: str = _REPLIES) -> Store:
    return Store(cache_folder() / name)


@cache
def writer_of(author: Author) -> CachedWriter:
    """SQLite cannot be shared between machines, so each other one has a file of its own."""
    here = socket.gethostname()
    store = open_replies(_REPLIES if here == author.host else f"replies-{here}.sqlite")
    return CachedWriter(writer_named(author.model, author.runtime), store, exact=True)


def generate(title: str, system: System, cases: Sequence[Case], prompting: Prompting, author: Author) -> list[Written]:
    """In the order of the cases. Raises if any request gets no answer."""
    writer, written = writer_of(author), {}
    stored = StoredWriter(writer, open_replies(), exact=True)
    for number, case in enumerate(cases):
        with suppress(Unanswered):
            written[number] = written_by(system, case, prompting(stored), cached=True)
    left = [number for number in range(len(cases)) if number not in written]
    ask = partial(_write, author, writer.identity, system, prompting)
    answers = in_shards(
        title,
        ask,
        [cases[number] for number in left],
        1 if writer.local else author.runtime.concurrency,
        runtime=author.runtime,
        arrived=lambda answer: keep(open_replies(), answer[1]),
    )
    written |= {number: item for number, (item, _) in zip(left, answers, strict=True)}
    return [written[number] for number in range(len(cases))]


def _write(
    author: Author, identity: str, system: System, prompting: Prompting, case: Case
) -> tuple[Written, dict[str, Reply]]:
    """With the replies by their keys, for the cache of the process that asked."""
    with MODEL_IN_USE:
        writer = writer_of(author)
    if writer.identity != identity:
        raise CommitwrightError(f"a worker has {writer.identity}, but the run has {identity}; it sent nothing")
    with MODEL_IN_USE if writer.local else nullcontext():
        written = written_by(system, case, model := prompting(writer), cached=True)
    return written, {key_of(identity, request): reply for request, reply in model.exchanges}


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


def try_renderings(
    title: str, system: System, trial: Sequence[tuple[Case, str]], forms: Mapping[Rendering, Prompting], author: Author
) -> dict[Rendering, float]:
    """Scores each form of the prompt on validation commits: the mean of ROUGE-L on whole messages and on subjects."""
    from commitwright.evaluate.rouge import rouge_l, subject_rouge_l

    scores = {}
    for rendering, prompting in forms.items():
        messages = generate(f"{title}, trying {rendering}", system, [case for case, _ in trial], prompting, author)
        overlaps = (
            rouge_l(written.message, answer) + subject_rouge_l(written.message, answer, case.convention)
            for written, (case, answer) in zip(messages, trial, strict=True)
        )
        scores[rendering] = round(50 * mean(overlaps), 2)
    return scores
