"""Finds each test commit's NNGen neighbour."""

from flows.project.run import Run, stage


def main(run: Run) -> None:
    output = run.output("neighbours/nngen")
    if run.plan("nngen"):
        import polars as pl

        from commitwright.papers.nngen.search import nearest

        dataset = pl.read_parquet(run.data("dataset.parquet"), columns=["id", "diff", "split"])
        pool, test = dataset.filter(pl.col("split") != "test"), dataset.filter(split="test")
        rows = nearest(pool["diff"].to_list(), test["diff"].to_list(), [range(pool.height)] * test.height)
        test.select("id", neighbour=pool["id"].gather(pl.Series(rows))).write_parquet(output / "found.parquet")


if __name__ == "__main__":
    stage(main)
