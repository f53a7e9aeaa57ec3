"""What the report shows of the commits that `commitwright eval` replayed."""

from collections.abc import Mapping, Sequence
from typing import Any

from commitwright.changes.diff import render
from commitwright.conventions import split
from commitwright.evaluation.cost import spent
from commitwright.evaluation.predictions import Predicted, Predictions
from commitwright.evaluation.replay import Replayed
from commitwright.evaluation.report.results import Cost, Results, RetrievedCommit, Scores, from_history
from commitwright.models.replies import first_line


def predictions_of(name: str, commits: Sequence[Replayed]) -> Predictions:
    def predicted(item: Replayed) -> Predicted:
        commit, messages = item.commit, {system: written.message for system, written in item.written.items()}
        unsure = [system for system, written in item.written.items() if not written.suggestion.sure]
        diff = render(item.change)
        return Predicted(commit.sha, name, commit.time, commit.message, messages, diff, commit.body, unsure)

    return Predictions(name, list(map(predicted, commits)))


def results_of(
    name: str,
    commits: Sequence[Replayed],
    rows: Mapping[str, Sequence[Mapping[str, Any]]],
    scores: Scores,
    models: Mapping[str, str],
) -> Results:
    """`rows` holds each system's measurements, and `models` the model of each that has one."""
    predictions = predictions_of(name, commits)
    statistics = {
        system: [{**row, **_types(commit, system), "group": ""} for row, commit in zip(measured, commits, strict=True)]
        for system, measured in rows.items()
    }
    costs = {system: _cost(system, commits, models.get(system)) for system in rows}
    precedents = {found.id: _precedents(commit) for found, commit in zip(predictions.commits, commits, strict=True)}
    return Results(predictions, statistics, {"": scores}, list(scores)[-1], costs, precedents)


def _types(commit: Replayed, system: str) -> dict[str, str]:
    lines = {"true_type": commit.commit.message, "type": first_line(commit.written[system].message)}
    return {key: split(line, commit.lookup.convention()).type for key, line in lines.items()}


def _cost(system: str, commits: Sequence[Replayed], model: str | None) -> Cost:
    written = [commit.written[system] for commit in commits]
    usage: dict[str, Any] = {"model": model, **spent(written)} if model else {}
    if not all(reply.prompt_tokens for item in written for reply in item.replies):
        usage["prompt_tokens"] = None  # the sum of only some would pass for the total
    return Cost([item.seconds for item in written], usage)


def _precedents(commit: Replayed) -> list[RetrievedCommit]:
    nearest = [RetrievedCommit("nngen", found.message, found.diff)] if (found := commit.lookup.neighbour) else []
    return nearest + from_history(commit.lookup.history)
