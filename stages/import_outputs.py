"""Brings in messages written elsewhere as systems, and scores them on every commit that they cover."""

from functools import cache
from pathlib import Path
from typing import Any

import polars as pl

from flows.project.run import Run, stage

Measured = list[dict[str, Any]]


def main(run: Run) -> None:
    output, measured = run.output("imported"), {}
    if run.plan("imported"):
        from tqdm import tqdm

        from commitwright.evaluation.corpora.imported import read_rows, texts_in

        commits = pl.read_parquet(run.data("commits/*.parquet")).rows_by_key("id", named=True, unique=True)
        references = {commit: row["message"] for commit, row in commits.items()}
        test = pl.read_parquet(run.data("dataset.parquet")).filter(split="test").select("id")
        rows_in = cache(lambda path: read_rows(path, references, test["id"].to_list()))
        for name, source in tqdm(run.corpus.imported.items(), "importing", unit="system"):
            path = Path(source.file).expanduser()
            messages = texts_in(rows_in(path), source.column, path)
            # The file's own copy is not redacted, which a published score was not either.
            real = references | {key: row["reference"] for key, row in rows_in(path).items() if row.get("reference")}
            if source.against:
                others = texts_in(rows_in(path), source.against, path)
                real = real | {
                    key: text.partition("\n")[0]
                    for key, text in others.items()
                    if commits[key]["repo"] not in source.unless_in
                }
            else:
                blanks = {"example_type": pl.lit(None, pl.String)}
                (output / name).mkdir()
                written = test.with_columns(message=pl.col("id").replace_strict(messages), sure=True, **blanks)
                written.write_parquet(output / name / "messages.parquet")
            if len(messages) > test.height:
                measured[name] = _measure(run, commits, messages, real)
    _track(run, measured)


def _measure(run: Run, commits: dict[str, Any], messages: dict[str, str], real: dict[str, str]) -> Measured:
    from commitwright.evaluation.metrics.eri import eri_scores
    from commitwright.evaluation.metrics.statistics import Outcome, measure

    convention, rows = run.corpus.filters.format or "free", []
    for key, message in messages.items():
        outcome = Outcome(message, real[key], convention, commits[key]["diff"].lower())
        papers = eri_scores(message.partition("\n")[0], real[key])
        rows.append({"repo": commits[key]["repo"], **measure(outcome, _synonyms()), **papers})
    return rows


@cache
def _synonyms() -> Any:
    from commitwright.evaluation.metrics import wordnet

    return wordnet.load()


def _track(run: Run, measured: dict[str, Measured]) -> None:
    pooled: dict[str, Any] = {}
    apart: dict[str, Any] = {}
    for name, rows in measured.items():
        from commitwright.evaluation.metrics.aggregate import aggregate, values
        from commitwright.evaluation.metrics.definitions import METRICS

        pooled[name] = aggregate(rows)
        for repo in dict.fromkeys(row["repo"] for row in rows):
            part = [row for row in rows if row["repo"] == repo]
            wanted = [key for key, metric in METRICS.items() if not metric.diagnostic]
            apart.setdefault(repo, {})[name] = {"n": len(part), **values(part, wanted)}
    run.track("table6", pooled)
    run.track("table6_languages", apart)


if __name__ == "__main__":
    stage(main)
