"""Looks the commits before the test window up in their own ancestors, for a local model to learn from."""

import polars as pl

from flows.project.run import Run, stage


def main(run: Run) -> None:
    output = run.output("tuning_examples")
    if not run.plan("tuning_examples"):
        return

    from pydantic import TypeAdapter
    from tqdm import tqdm

    from commitwright.history.context import Context
    from commitwright.history.index import query_each

    dataset, contexts = pl.read_parquet(run.data("dataset.parquet")), TypeAdapter(Context)
    tests = dataset.filter(split="test")
    for part in dataset.partition_by("source"):
        # Each source has the share of the examples that it has of the test commits.
        source = part["source"][0]
        share = run.plan("tuning_examples") * tests.filter(source=source).height // tests.height
        commits = pl.concat([part.filter(split="train").tail(share), part.filter(split="valid")])
        found = query_each(run.repo(source), commits.select("sha", "diff").rows(), {})
        column = [contexts.dump_json(context) for context in tqdm(found, part["repo"][0], commits.height)]
        examples = commits.select("id", "repo", "group", "split", "digest", "diff", "message")
        examples.with_columns(context=pl.Series(column, dtype=pl.Binary)).write_parquet(output / f"{source:05}.parquet")


if __name__ == "__main__":
    stage(main)
