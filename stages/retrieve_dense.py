"""Finds each query's nearest commit in every partition, so that a new classifier needs no new search."""

from stages.run import Run, stage


def main(run: Run) -> None:
    output = run.output("neighbours/dense")
    if run.plan("embed"):
        import polars as pl

        from commitwright.retrieve import dense
        from stages.queries import queries

        wanted = pl.col("id").is_in(queries(run)["id"].to_list())
        chunks = pl.scan_parquet(run.data("vectors/*.parquet")).filter(wanted).collect()
        dense.search(run.data("index"), chunks, run.params.retrieval.hits).write_parquet(output / "found.parquet")


if __name__ == "__main__":
    stage(main)
