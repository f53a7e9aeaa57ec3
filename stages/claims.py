"""Tests a paper's claims on a finished run, into metrics/CORPUS/claims.json. It is no DVC stage."""

from functools import partial
from typing import Any

import polars as pl

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.evaluation.predictions import Predictions, read_predictions
from commitwright.evaluation.study.design import Study, design
from commitwright.evaluation.study.judge import RecordingBackend
from commitwright.evaluation.study.rating_statistics import summarise
from commitwright.evaluation.study.ratings import Marks
from commitwright.evaluation.study.rubric import read_rubric
from commitwright.evaluation.unanswered import Unanswered
from commitwright.papers.claims.ratings import rate, ratings_by_commit, unreadable
from commitwright.papers.claims.stated import read_paper
from commitwright.papers.claims.verdicts import Findings, Ratings, claims_table, decide
from flows.generate import NamedModel, backend_of, in_shards, unanswered_by
from flows.project.params import Claims, load
from flows.project.run import Run, command
from stages.judge import OmittingBackend
from stages.tracked_answers import TrackedAnswers


def main(*corpora: str) -> None:
    params = load()
    testing = {name: corpus.claims for name, corpus in params.corpora.items() if corpus.claims}
    if unknown := [name for name in corpora if name not in testing]:
        raise CommitwrightError(f"no corpus '{unknown[0]}' has `claims` in params.yaml; these do: {', '.join(testing)}")
    for name in corpora or testing:
        run = Run(name, params)
        findings = _findings(run, testing[name])
        disk.write(run.metrics("claims"), documents.as_json(findings))
        print(f"\n{name}\n\n{claims_table(findings)}\n\nwrote {run.metrics('claims')}")


def uncached_ratings(run: Run, claims: Claims, judge: str, predictions: Predictions) -> Unanswered:
    """The judge's requests that neither the tracked answers nor the reply cache can answer."""
    TrackedAnswers(run, f"judge.{claims.paper}", judge).restore()
    unanswered = unanswered_by(judge, run.params.runtime)
    rate(_study(claims, predictions), OmittingBackend(unanswered.cached, run.params.writer.omitted), unanswered.map)
    return unanswered


def _findings(run: Run, claims: Claims) -> Findings:
    if not (run.data("statistics.parquet").exists() and run.data("predictions.json").exists()):
        raise CommitwrightError(f"corpus {run.name} has not been run here: run `make repro CORPUS={run.name}` first")
    measured: dict[str, dict[str, dict[str, Any]]] = {}
    for row in pl.read_parquet(run.data("statistics.parquet")).iter_rows(named=True):
        measured.setdefault(row["system"], {})[row["id"]] = row
    ratings = None
    if claims.judge:
        study, marks, identity = _rated(run, claims, claims.judge)
        ratings = Ratings(identity, unreadable(study, marks), summarise(study, {"model": marks}))
        for system in study.systems:
            for commit, scores in ratings_by_commit(study, marks, system).items():
                measured[system][commit] |= scores
    return Findings(claims.paper, [decide(claim, measured) for claim in read_paper(claims.paper).claims], ratings)


def _study(claims: Claims, predictions: Predictions) -> Study:
    """The same that `commitwright study create` makes of these systems, so that people can rate the same items."""
    paper = read_paper(claims.paper)
    if len(systems := [name for name in paper.rated if name in predictions.systems]) < 2:
        raise CommitwrightError(
            f"params.yaml: corpora.{predictions.corpus}.claims.judge: the corpus should list two or more of the"
            f" systems that are rated: {', '.join(paper.rated)}"
        )
    return design(predictions, read_rubric(paper.rubric), systems, claims.rated_commits, seed=0)


def _rated(run: Run, claims: Claims, judge: str) -> tuple[Study, Marks, str]:
    predictions = read_predictions(run.data("predictions.json"))
    tracked, study = TrackedAnswers(run, f"judge.{claims.paper}", judge), _study(claims, predictions)
    if tracked.is_kept:
        tracked.require(uncached_ratings(run, claims, judge, predictions).requests, "export-judge")
    backend = RecordingBackend(backend_of(NamedModel(judge, run.params.runtime)))
    threads = 1 if backend.local else run.params.runtime.concurrency
    map_items = partial(in_shards, f"{run.name}, ratings, model-labelled", threads=threads)
    marks = rate(study, OmittingBackend(backend, run.params.writer.omitted), map_items)
    tracked.keep(backend.exchanges)
    return study, marks, backend.identity


if __name__ == "__main__":
    command(main)
