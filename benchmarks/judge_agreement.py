"""Measures how a model judge agrees with the three raters of Tao et al. 2021, and prints the figures as JSON.

stages/python benchmarks.judge_agreement human_ratings.csv MODEL
"""

import csv
import json
import os
from collections import Counter
from dataclasses import asdict
from functools import partial
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from scipy import stats

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.evaluation.metrics.rouge import rouge_l
from commitwright.evaluation.study.design import Item, Message, Study
from commitwright.evaluation.study.judge import MapQuestions, judge
from commitwright.evaluation.study.rating_statistics import agreement, kendall_tau, mean_of
from commitwright.evaluation.study.rubric import read_rubric
from commitwright.models import open_backend
from commitwright.models.base import Backend
from commitwright.models.cache import CachedBackend
from flows.project.run import command


def measure(path: Path, backend: Backend, each: MapQuestions) -> dict[str, Any]:
    rows = [row for row in csv.reader(disk.read_text(path, 32).splitlines()) if any(row)]
    if not rows or any(len(row) != 5 or not set(row[2:]) <= set("01234") for row in rows):
        raise CommitwrightError(f"{path} should have no header, and rows of prediction, reference and three scores")
    items = {
        number: Item("", "", 0, f"Its author's description: {row[1]}", {"A": Message(row[0], ["prediction"])})
        for number, row in enumerate(rows)
    }
    rubric = read_rubric(str(Path(__file__).with_name("similarity.toml")))
    judgement = judge(Study("public", "public", rubric, ["prediction"], items, ""), backend, each)
    orders = {order: {key[0]: s for key, s in marks.scores.items()} for order, marks in judgement.marks().items()}
    raters = [{number: int(row[column]) for number, row in enumerate(rows)} for column in (2, 3, 4)]
    model, people = mean_of(orders.values()), mean_of(raters)
    return {
        "labelled_by": "model",
        "model": backend.identity,
        "pairs": len(rows),
        "replies": len(judgement.answers),
        "unreadable": judgement.unreadable,
        "scores_given": {order: dict(sorted(Counter(given.values()).items())) for order, given in orders.items()},
        "between_orders": asdict(agreement(*orders.values())),
        "with_people": _correlations(model, people)
        | {
            "cohen_kappa": _mean([agreement(given, rater).cohen_kappa for given in orders.values() for rater in raters])
        },
        "rouge_l_with_people": _correlations({number: rouge_l(*row[:2]) for number, row in enumerate(rows)}, people),
        "between_people": {
            "kendall_tau": _mean([kendall_tau(*pair) for pair in combinations(raters, 2)]),
            "cohen_kappa": _mean([agreement(*pair).cohen_kappa for pair in combinations(raters, 2)]),
        },
    }


def _correlations(ours: dict[int, float], people: dict[int, float]) -> dict[str, float | None]:
    tau = kendall_tau(ours, people)
    rho = None if tau is None else stats.spearmanr(list(ours.values()), [people[number] for number in ours])
    return {
        "n": len(ours),
        "kendall_tau": tau,
        "spearman": rho and round(float(rho.statistic), 4),
        "spearman_p": rho and float(f"{rho.pvalue:.3g}"),
    }


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return round(fmean(known), 4) if known else None


def main(*arguments: str) -> None:
    from flows.generate import in_shards, open_replies

    if len(arguments) != 2:
        raise CommitwrightError("usage: stages/python benchmarks.judge_agreement human_ratings.csv MODEL")
    endpoint = os.environ.get("OPENAI_BASE_URL"), os.environ.get("OPENAI_API_KEY")
    backend = CachedBackend(open_backend(arguments[1], *endpoint), open_replies())
    each = partial(in_shards, "agreement, model-labelled", threads=1 if backend.local else 8, unit="question")
    print(json.dumps(measure(Path(arguments[0]), backend, each), indent=2))


if __name__ == "__main__":
    command(main)
