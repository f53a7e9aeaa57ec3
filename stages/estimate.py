"""Says how many requests a run still has to send, with their tokens and their price. It sends none."""

import json
import subprocess
import sys
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import polars as pl

from commitwright.evaluation.cost import expected_tokens
from commitwright.evaluation.predictions import Predicted, Predictions, read_predictions
from commitwright.evaluation.study.graded_run import studies_of
from commitwright.evaluation.study.judge import judge
from commitwright.evaluation.table import markdown
from commitwright.models import is_local
from commitwright.models.base import Request
from flows.generate import unanswered_by
from flows.project.params import Runtime
from flows.project.run import Run, command, run_dvc
from flows.spending import is_metered, spent
from stages.batch import selected
from stages.claims import uncached_ratings
from stages.generate import best_form, prompt_settings, repeats_of, uncached
from stages.inputs_file import read_queries
from stages.judge import OmittingBackend
from stages.tracked_answers import TrackedAnswers

_STAGES_THAT_WRITE_MESSAGES = ("generate", "import_outputs", "score", "report")


class Job(NamedTuple):
    name: str
    model: str
    requests: Mapping[str, Request]
    """The uncached ones, by their key in the reply cache."""


def main(*corpora: str) -> None:
    with selected(corpora) as runs:
        run_dvc("assemble")
        jobs = [job for run in runs for job in (*_writers(run), *_judges(run))]
    print(f"\n{_summary(jobs, runs[0].params.runtime)}")


def _writers(run: Run) -> Iterator[Job]:
    for name in run.corpus.systems:
        if run.params.system(name).method.template and not is_local(run.model(name)):
            yield Job(f"{run.name}, {name}", run.model(name), _writers_requests(run, name))


def _writers_requests(run: Run, name: str) -> dict[str, Request]:
    queries, forms = read_queries(run, name), list(prompt_settings(run, name))
    test, trial = ([query for query in queries if (query.answer is None) == wanted] for wanted in (True, False))
    requests: dict[str, Request] = {}
    for form in forms if len(forms) > 1 else ():
        requests |= uncached(run, name, form, trial).requests
    # A trial that is cached sends nothing. Until it is, the chat stands for the winner, as the longer form.
    winner = "chat" if requests else best_form(run, name, trial)[0]
    for repeat in repeats_of(run, name):
        requests |= uncached(run, name, winner, test, repeat).requests
    return requests


def _judges(run: Run) -> Iterator[Job]:
    grader, claims = run.corpus.judge, run.corpus.claims
    if not (grader or (claims and claims.judge)):
        return
    predictions = _written(run) or _stand_ins(run)
    if grader and not is_local(grader.model):
        for rubric, study in studies_of(predictions, [run.corpus.reference, *grader.rivals]).items():
            TrackedAnswers(run, f"judge.{rubric}", grader.model).restore()
            unanswered = unanswered_by(grader.model, run.params.runtime)
            judge(study, OmittingBackend(unanswered.cached, run.params.writer.omitted), unanswered.map)
            yield Job(f"{run.name}, judge's {rubric}", grader.model, unanswered.requests)
    if claims and claims.judge and not is_local(claims.judge):
        ratings = uncached_ratings(run, claims, claims.judge, predictions)
        yield Job(f"{run.name}, judge's ratings", claims.judge, ratings.requests)


def _written(run: Run) -> Predictions | None:
    """None unless DVC finds the run's messages up to date."""
    if not run.data("predictions.json").exists():
        return None
    status = subprocess.run([sys.executable, "-m", "dvc", "status", "--json"], stdout=subprocess.PIPE, check=True)
    outdated = [stage for stage in json.loads(status.stdout) if stage.partition("@")[2].startswith(run.name)]
    if any(stage.startswith(_STAGES_THAT_WRITE_MESSAGES) for stage in outdated):
        return None
    return read_predictions(run.data("predictions.json"))


def _stand_ins(run: Run) -> Predictions:
    """Messages that are not written yet are taken to differ, and to be about as long as the real ones."""
    commits = []
    for row in pl.scan_parquet(run.data("dataset.parquet")).filter(split="test").collect().iter_rows(named=True):
        messages = {system: f"{system} {row['message']}\n\n{row['body']}" for system in run.corpus.scored}
        commits.append(
            Predicted(row["sha"], row["repo"], row["time"], row["message"], messages, row["diff"], row["body"])
        )
    return Predictions(run.name, commits)


def _summary(jobs: list[Job], runtime: Runtime) -> str:
    if not jobs:
        return "No model of this run is sent any request, so it costs nothing."
    rows = [["job", "model", "uncached requests", "tokens in", "tokens out", "price"]]
    counted: set[str] = set()
    totals, total_price, under_the_cap, unpriced = [0, 0, 0], 0.0, 0.0, set()
    for job in jobs:
        tokens = [expected_tokens(request) for key, request in job.requests.items() if key not in counted]
        counted.update(job.requests)  # two systems can ask the same, which is paid for once
        counts = [len(tokens), sum(read for read, _ in tokens), sum(written for _, written in tokens)]
        totals = [total + count for total, count in zip(totals, counts, strict=True)]
        if (price := runtime.prices.get(job.model)) is None and tokens:
            unpriced.add(job.model)
        total_price += (amount := price.of(*counts[1:]) if price else 0.0)
        under_the_cap += amount if is_metered(job.model) else 0.0
        rows.append([job.name, job.model, *map("{:,}".format, counts), f"{amount:.4f}" if price or not tokens else "?"])
    rows.append(["total", "", *map("{:,}".format, totals), "?" if unpriced else f"{total_price:.4f}"])
    notes = [f"runtime.prices in params.yaml has no price for '{model}'." for model in sorted(unpriced)]
    if (cap := runtime.spending_cap) is not None:
        warning = " This run may stop at it." if under_the_cap and spent() + under_the_cap > cap else ""
        notes.append(f"{spent():.4f} of the spending cap of {cap:g} is spent.{warning}")
        if any(map(is_metered, unpriced)):
            notes.append("Under a cap, the run stops at a model that has no price.")
        if any(job.requests and not is_metered(job.model) for job in jobs):
            notes.append("The cap does not cover a batch that you submit yourself.")
    return "\n".join([markdown(rows), "", "Nothing was sent.", *notes])


if __name__ == "__main__":
    command(main)
