"""Loads the vectors of the commits that may be examples into LanceDB. In a replay, each source has its own database."""

import math

from flows.project.run import Run, stage


def main(run: Run) -> None:
    output = run.output("index")
    if run.plan("embed"):
        import polars as pl

        from commitwright.papers.retrieval import dense

        chunks = pl.read_parquet(run.data("vectors/*.parquet")).filter("pooled").drop("pooled")
        if run.plan("history"):
            for part in chunks.partition_by("source"):
                dense.build(part, output / str(part["source"][0]), math.inf)  # a replay ranks every chunk
        else:
            dense.build(chunks, output)


if __name__ == "__main__":
    stage(main)
