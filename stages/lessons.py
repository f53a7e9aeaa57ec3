"""Looks the commits before the test window up in their own ancestors, for a local model to learn from."""

import polars as pl

from stages.run import Run, stage


def main(run: Run) -> None:
    output = run.output("lessons")
    if not run.plan("lessons"):
        return

    from pydantic import TypeAdapter
    from tqdm import tqdm

    from commitwright.history.context import Context
    from commitwright.history.recall import recall_each

    dataset, contexts = pl.read_parquet(run.data("dataset.parquet")), TypeAdapter(Context)
    tests = dataset.filter(split="test")
    for part in dataset.partition_by("source"):
        # Each source has the share of the lessons that it has of the test commits.
        source = part["source"][0]
        share = run.plan("lessons") * tests.filter(source=source).height // tests.height
        commits = pl.concat([part.filter(split="train").tail(share), part.filter(split="valid")])
        found = recall_each(run.repo(source), commits.select("sha", "diff").rows(), {})
        column = [contexts.dump_json(context) for context in tqdm(found, part["repo"][0], commits.height)]
        lessons = commits.select("id", "repo", "group", "split", "digest", "diff", "message")
        lessons.with_columns(context=pl.Series(column, dtype=pl.Binary)).write_parquet(output / f"{source:05}.parquet")


if __name__ == "__main__":
    stage(main)
