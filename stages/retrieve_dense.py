"""Finds each query's nearest commit in every partition, so that a new classifier needs no new search."""

import polars as pl

from commitwright.history.index import ancestors_of
from flows.project.run import Run, stage
from stages.queries import hidden_commits, queries, race_training_commits


def main(run: Run) -> None:
    output = run.output("neighbours/dense")
    if not run.plan("embed"):
        return

    from commitwright.papers.retrieval import dense

    asked, hits = queries(run), run.params.retrieval.hits
    wanted = [*asked["id"], *race_training_commits(run)["id"]]
    chunks = pl.scan_parquet(run.data("vectors/*.parquet")).filter(pl.col("id").is_in(wanted)).collect()
    if run.plan("history"):
        found = pl.concat(
            dense.search(run.data(f"index/{source}"), chunks.filter(source=source), hits, _ancestors(run, part))
            for (source,), part in asked.partition_by("source", as_dict=True).items()
        )
    else:
        found = dense.search(run.data("index"), chunks, hits)
    found.write_parquet(output / "found.parquet")


def _ancestors(run: Run, commits: pl.DataFrame) -> pl.DataFrame:
    windows = ancestors_of(run.repo(commits["source"][0]), commits["sha"].to_list(), hidden_commits(run))
    shas = pl.Series(windows, dtype=pl.List(pl.String))
    pairs = commits.select("repo", query="id", sha=shas).explode("sha")
    return pairs.select("query", id=pl.format("{}@{}", "repo", "sha"))


if __name__ == "__main__":
    stage(main)
