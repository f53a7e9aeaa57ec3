"""ERICommitter's two-step filter: of the commits that may be examples, the long messages that say what and why."""

from commitwright.errors import CommitwrightError
from flows.project.run import Run, stage, write_json
from stages.what_why import says_both


def main(run: Run) -> None:
    output = run.output("pool")
    if not (plan := run.plan("pool")):
        return

    import polars as pl

    whole = pl.read_parquet(run.data("dataset.parquet")).filter(pl.col("split") != "test").sort("digest")
    pool = whole.filter(pl.col("message").str.count_matches(r"\S+") >= plan["min_tokens"])
    counts = {"all": whole.height, "long_enough": pool.height}
    if plan["what_why"]:
        pool = pool.filter(pl.Series(says_both(run, pool["message"].to_list()), dtype=pl.Boolean))
        counts["what_and_why"] = pool.height
    else:
        print(f"the what/why step of the pool's filter is off; corpora.{run.name}.pool.what_why turns it on")
    if pool.is_empty():
        raise CommitwrightError(f"corpus {run.name}: the filter leaves no examples {counts}; relax its `pool` settings")
    pool.select("id", "diff").write_parquet(output / "pool.parquet")
    write_json(output / "counts.json", counts)


if __name__ == "__main__":
    stage(main)
