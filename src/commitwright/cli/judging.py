"""The model judge, as `study judge` and `eval --judge` run it."""

from functools import partial
from pathlib import Path

from tqdm.contrib.concurrent import thread_map

from commitwright.cli import say
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.judge import Judgement, judge, questions
from commitwright.evaluation.unanswered import Unanswered
from commitwright.folders import user_cache
from commitwright.models import batch
from commitwright.models.base import Backend
from commitwright.models.cache import CachedBackend, save_replies
from commitwright.store import Store

_CONCURRENT_REQUESTS = 8


def ask_judge(study: Study, backend: Backend) -> Judgement:
    say(f"putting {len(questions(study))} questions to {backend.identity}")
    map_questions = partial(
        thread_map, max_workers=1 if backend.local else _CONCURRENT_REQUESTS, desc="judging", disable=None
    )
    judgement = judge(study, CachedBackend(backend, _store("replies")), map_questions)
    if dropped := " and ".join(f"`{setting}`" for setting in judgement.dropped):
        say(f"{backend.identity} has rejected {dropped}, so it judged with its own default; the answers record this")
    return judgement


def judge_by_batch(study: Study, backend: Backend, answers: Path | None, requests: Path | None) -> Judgement | None:
    """Takes in `answers`, and writes what is still unanswered to `requests`. Nothing is sent.

    There is a judgement only once every question has its answer.
    """
    unanswered = Unanswered(backend, _store("replies"))
    if answers:
        found = batch.read_answers(answers, _store("exported"))
        save_replies(_store("replies"), found.replies)
        say(f"imported {len(found.replies)} answers; {len(found.failures)} requests had failed")
    judgement = judge(study, unanswered.cached, unanswered.map)
    if not unanswered.bodies:
        return judgement
    if requests:
        say(batch.write_requests(unanswered.bodies, requests, _store("exported")) + "; give their answers to --import")
    else:
        say(f"{len(unanswered.bodies)} requests to {backend.identity} are unanswered; --export writes them")
    return None


def _store(name: str) -> Store:
    return Store(user_cache() / f"{name}.sqlite")
