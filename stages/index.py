"""Loads the vectors of every commit outside the test set into LanceDB."""

from stages.run import Run, stage


def main(run: Run) -> None:
    output = run.output("index")
    if run.plan("embed"):
        import polars as pl

        from commitwright.retrieve import dense

        chunks = pl.read_parquet(run.data("vectors/*.parquet"))
        dense.build(chunks.filter(pl.col("split") != "test").drop("split"), output)


if __name__ == "__main__":
    stage(main)
