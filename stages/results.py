"""Gathers what the report shows from the outputs of the other stages."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from commitwright.evaluate.predictions import Predicted, Predictions
from commitwright.history.context import Context
from commitwright.report.ablations import ablations_of
from commitwright.report.results import Cost, Earlier, Results, Scores, from_history
from commitwright.study.findings import findings_on
from stages.run import Run, read_json


def gather(
    run: Run, statistics: Mapping[str, list[dict[str, Any]]], scores: Mapping[str, Scores], usage: Mapping[str, Any]
) -> Results:
    written = {name: pl.read_parquet(run.messages(name)) for name in run.corpus.scored}
    messages = {name: dict(frame.select("id", "message").rows()) for name, frame in written.items()}
    commits = []
    for row in pl.scan_parquet(run.data("dataset.parquet")).filter(split="test").collect().to_dicts():
        by_system = {name: found[row["id"]] for name, found in messages.items()}
        commits.append(Predicted(row["sha"], row["repo"], row["time"], row["message"], by_system, row["diff"]))
    classifiers = read_json(run.metrics("classifier"))
    return Results(
        Predictions(run.name, commits),
        statistics,
        scores,
        run.corpus.reference,
        {name: Cost(frame["seconds"].to_list(), usage.get(name, {})) for name, frame in written.items()},
        _precedents(run),
        {name: found["test"]["confusion"] for name, found in classifiers.items()},
        ablations_of(run.name),
        findings_on(run.name),
    )


def _precedents(run: Run) -> dict[str, list[Earlier]]:
    """Each system's example, then what history offered, which is the same for all that read it."""
    examples: dict[str, list[Earlier]] = defaultdict(list)
    history, contexts = {}, TypeAdapter(Context)
    for name in run.corpus.systems:
        for row in pl.read_parquet(run.data(f"cases/{name}.parquet")).iter_rows(named=True):
            for example in filter(None, row.get("examples") or [row.get("example")]):
                examples[row["id"]].append(Earlier(name, example["message"], example["diff"]))
            if "context" in row and row["id"] not in history:
                history[row["id"]] = from_history(contexts.validate_json(row["context"]))
    return {commit: examples[commit] + history.get(commit, []) for commit in {*examples, *history}}
