"""Gathers what the report shows from the outputs of the other stages."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import polars as pl

from commitwright.evaluation.predictions import Predicted, Predictions
from commitwright.evaluation.report.ablations import ablations_of
from commitwright.evaluation.report.glossary import IMPORTED
from commitwright.evaluation.report.results import Cost, Results, RetrievedCommit, Scores, from_history
from commitwright.evaluation.study.results import read_study_results
from commitwright.git.repo import Repo
from flows.project.run import Run, read_json
from stages.inputs_file import read_queries
from stages.timings import message_seconds

_TOTALS = ("requests", "prompt_tokens", "completion_tokens")


def gather(
    run: Run, statistics: Mapping[str, list[dict[str, Any]]], scores: Mapping[str, Scores], usage: Mapping[str, Any]
) -> Results:
    written = {name: pl.read_parquet(run.messages(name)) for name in run.corpus.scored}
    messages = {name: dict(frame.select("id", "message").rows()) for name, frame in written.items()}
    guessed = {name: set(frame.filter(sure=False)["id"]) for name, frame in written.items()}
    commits = []
    for row in pl.scan_parquet(run.data("dataset.parquet")).filter(split="test").collect().to_dicts():
        by_system = {name: found[row["id"]] for name, found in messages.items()}
        unsure = [name for name, ids in guessed.items() if row["id"] in ids]
        commits.append(
            Predicted(row["sha"], row["repo"], row["time"], row["message"], by_system, row["diff"], row["body"], unsure)
        )
    classifiers = read_json(run.metrics("classifier"))
    return Results(
        Predictions(run.name, commits),
        statistics,
        scores,
        run.corpus.reference,
        {
            name: Cost(message_seconds(run, name), _of_one_repeat(usage.get(name, {}), written[name]))
            for name in written
        },
        _precedents(run),
        {name: found["test"]["confusion"] for name, found in classifiers.items()},
        ablations_of(run.name),
        read_study_results(run.name),
        {name: run.params.method(name) for name in run.corpus.systems} | dict.fromkeys(run.corpus.imported, IMPORTED),
        Repo(Path()).resolve("HEAD"),
    )


def _of_one_repeat(usage: Mapping[str, Any], messages: pl.DataFrame) -> dict[str, Any]:
    """`usage` adds up all the repeats, but the report says what one message for each commit takes."""
    repeats = 1 + (len(messages["further_messages"][0]) if "further_messages" in messages.columns else 0)
    return {key: round(value / repeats) if key in _TOTALS and value else value for key, value in usage.items()}


def _precedents(run: Run) -> dict[str, list[RetrievedCommit]]:
    """Each system's example, then what history offered, which is the same for all that read it."""
    examples: dict[str, list[RetrievedCommit]] = defaultdict(list)
    history: dict[str, list[RetrievedCommit]] = {}
    for name in run.corpus.systems:
        for query in read_queries(run, name):
            examples[query.id] += [
                RetrievedCommit(name, example.message, example.diff) for example in query.inputs.examples
            ]
            history[query.id] = history.get(query.id) or from_history(query.inputs.context)
    return {commit: examples[commit] + history.get(commit, []) for commit in {*examples, *history}}
