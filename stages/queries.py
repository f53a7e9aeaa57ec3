"""The commits that systems write messages for."""

import polars as pl

from flows.project.run import Run


def queries(run: Run) -> pl.DataFrame:
    """The test commits, and the few validation commits on which the forms of a prompt are tried."""
    dataset = pl.scan_parquet(run.data("dataset.parquet")).with_row_index("position")
    trial = dataset.filter(split="valid").sort(pl.col("digest").str.reverse()).head(run.params.writer.trial_commits)
    return pl.concat([dataset.filter(split="test"), trial]).collect()


def hidden_commits(run: Run) -> set[str]:
    """Those that no history may show: the test commits of a replay that spaces them."""
    test = pl.scan_parquet(run.data("dataset.parquet")).filter(split="test").select("sha")
    return set(test.collect()["sha"]) if run.corpus.split.every > 1 else set()


def race_training_commits(run: Run) -> pl.DataFrame:
    """The commits that RACE is trained on; none if the corpus does not list it."""
    train = pl.scan_parquet(run.data("dataset.parquet")).filter(split="train")
    return train.sort("digest").head(run.plan("race_commits")).collect()
