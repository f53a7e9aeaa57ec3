"""Aggregates the measurements into the tracked JSON files, the page and the plots."""

from typing import Any

import polars as pl

from commitwright import disk
from commitwright.evaluation import documents
from commitwright.evaluation.metrics.aggregate import aggregate, values
from commitwright.evaluation.metrics.classification import confusion
from commitwright.evaluation.predictions import FILE_NAME
from commitwright.evaluation.report.page import report
from commitwright.evaluation.report.ranking import HEADLINE
from commitwright.evaluation.report.results import Results
from commitwright.evaluation.table import labelled
from flows.project.run import Run, read_json, stage, write_json
from flows.report import publish
from stages import page
from stages.results import gather
from stages.revision import commit_of

_HEADLINES = (
    "subject_rouge_l",
    "rouge_l",
    "bleu",
    "type_accuracy",
    "prefix_accuracy",
    "match_accuracy",
    "message_rouge_l",
    "body_accuracy",
)


def main(run: Run) -> None:
    statistics = pl.read_parquet(run.data("statistics.parquet"))
    groups = sorted(set(statistics["group"]))
    tables = {group: _by_system(statistics.filter(group=group)) for group in groups}
    reference = run.corpus.reference
    scores: dict[str, dict[str, Any]] = {
        group: {
            name: aggregate(rows[name], None if name == reference else rows[reference]) for name in run.corpus.scored
        }
        for group, rows in tables.items()
    }
    main_table = tables[groups[0]]
    files: dict[str, Any] = {
        "scores": scores[groups[0]],
        "groups": {group: scores[group] for group in groups[1:]},
        "summary": {system: values(rows, _HEADLINES) for system, rows in main_table.items()},
        "confusion": {
            system: confusion([row["true_type"] for row in rows], [row["type"] for row in rows])
            for system, rows in main_table.items()
        },
        "repositories": {
            repo: {
                system: {"n": len(rows), **values(rows, (*_HEADLINES, "format_share", "grounded"))}
                for system, rows in _by_system(statistics.filter(repo=repo)).items()
            }
            for repo in sorted(set(statistics["repo"]))
        },
        "run": provenance(run),
    }
    files["run"] = {"commit": commit_of(run, files), **files["run"]}
    for name, content in files.items():
        write_json(run.metrics(name), content)
    write_json(run.data("built.json"), _manifest(run, files["run"]["usage"]))
    _show(run, gather(run, _by_system(statistics), scores, files["run"]["usage"]), main_table[reference])
    publish(run)


def redraw(run: Run) -> None:
    """Only the page, from the results as they stand."""
    statistics = pl.read_parquet(run.data("statistics.parquet"))
    scores = {min(statistics["group"].to_list()): read_json(run.metrics("scores")), **read_json(run.metrics("groups"))}
    results = gather(run, _by_system(statistics), scores, read_json(run.metrics("run"))["usage"])
    page.write(run, report(results).html)


def _show(run: Run, results: Results, reference_rows: list[dict[str, Any]]) -> None:
    drawn = report(results)
    disk.write(run.data(FILE_NAME), documents.as_json(results.predictions))
    for name, chart in drawn.charts.items():
        disk.write(run.data(f"plots/charts/{name}.svg"), chart.svg)
    scores = next(iter(results.scores.values()))
    ranking = [{"system": labelled(name), HEADLINE: found[HEADLINE]["value"]} for name, found in scores.items()]
    write_json(run.data("plots/ranking.json"), ranking)
    types = [{"true_type": row["true_type"] or "none", "written_type": row["type"] or "none"} for row in reference_rows]
    write_json(run.data("plots/confusion.json"), types)
    page.write(run, drawn.html)


def _by_system(statistics: pl.DataFrame) -> dict[str, list[dict[str, Any]]]:
    return {part["system"][0]: part.to_dicts() for part in statistics.partition_by("system")}


def provenance(run: Run) -> dict[str, Any]:
    paths = {system: run.data(f"predictions/{system}/usage.json") for system in run.corpus.systems}
    usage = {system: read_json(path) for system, path in paths.items() if path.exists()}
    # A writer stops rather than drop a setting, so a reply that says what was sent vouches for the configured ones.
    vouched = all("replies" in used and all(origin["sent"] for origin in used["replies"]) for used in usage.values())
    unproven = None if vouched else {"writer": {"max_tokens", "temperature", "top_p"}}
    in_force = run.params.model_copy(update={"writer": run.params.writer_for(run.corpus)})
    settings = in_force.model_dump(include={"classifier", "embedding", "retrieval", "writer"}, exclude=unproven)
    return {
        "reference": run.corpus.reference,
        "upper_bounds": [system for system in run.corpus.systems if run.params.system(system).upper_bound],
        "settings": settings,
        "usage": usage,
    }


def _manifest(run: Run, usage: dict[str, Any]) -> dict[str, Any]:
    """What `commitwright suggest --system` needs in order to run a system as it was scored."""
    params = run.params
    systems: dict[str, Any] = {name: {} for name in run.corpus.systems if not run.plan("history")}
    for name in systems.keys() & usage.keys():
        settings = run.plan(f"systems/{name}")["prompts"][usage[name]["rendering"]]
        systems[name] = settings | {"model": run.model(name)}
    return {
        "convention": run.corpus.filters.format or "free",
        "classifier": params.classifier.use,
        "embedding": params.embedding.model_dump(),
        "hits": params.retrieval.hits,
        "systems": systems,
    }


if __name__ == "__main__":
    stage(main)
