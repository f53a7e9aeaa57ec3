"""Gives each system a file of exactly the inputs it declares, so that it reruns only when those change."""

import polars as pl

from commitwright.hub import revision_of
from commitwright.systems import System
from stages.queries import queries
from stages.run import Run, stage


def main(run: Run) -> None:
    commits = queries(run)
    for name in run.params.systems:
        cases = _cases(run, name, commits) if name in run.corpus.systems else pl.DataFrame({"id": []})
        cases.write_parquet(run.output("cases") / f"{name}.parquet")


def _cases(run: Run, name: str, commits: pl.DataFrame) -> pl.DataFrame:
    system = run.params.system(name)
    if not system.prompt:
        commits = commits.filter(split="test")
    cases = commits.select(
        "id",
        "diff",
        convention=pl.lit(run.corpus.filters.format or "free"),
        # Only a validation commit carries its answer, by which a prompt's form is chosen.
        answer=pl.when(split="valid").then("message"),
    )
    if run.plan("history"):
        replayed = pl.read_parquet(run.data("neighbours/history/found.parquet"))
        wanted = ["context", "type"] * bool(system.history or system.prefix) + ["example"] * (system.example == "nngen")
        cases = _join(cases.drop("convention"), replayed.select("id", "convention", *wanted), "id")
    elif system.prefix == "truth":
        cases = cases.with_columns(commits["type"])
    elif system.prefix:
        labels = pl.read_parquet(run.data("labels/labels.parquet"))
        wanted = ["linear", "scope"] if system.prefix == "linear" else [run.params.classifier.use]
        cases = _join(cases, labels.select("id", *wanted).rename({wanted[0]: "type"}), "id")
    if system.tuned:
        cases = cases.with_columns(weights=pl.lit(run.writer(name, tuned=True).identity))
    if system.checkpoint:
        folder = str(run.data("race"))
        cases = cases.with_columns(checkpoint=pl.lit(folder), weights=pl.lit(revision_of(folder)))
    if system.filters_pool:
        return _with_examples(run, cases, system, run.params.systems[name].examples)
    if system.example and "example" not in cases:
        return with_example(run, cases, _neighbours(run, system, cases))
    return cases


def with_example(run: Run, cases: pl.DataFrame, found: pl.DataFrame) -> pl.DataFrame:
    """`found` pairs `id` with `neighbour`."""
    pool = pl.read_parquet(run.data("dataset.parquet"), columns=["id", "message", "type", "diff"])
    examples = pool.select(neighbour="id", example=pl.struct(pl.all()))
    return _join(_join(cases, found, "id"), examples, "neighbour").drop("neighbour")


def _with_examples(run: Run, cases: pl.DataFrame, system: System, count: int) -> pl.DataFrame:
    if system.example == "fixed":
        first = pl.read_parquet(run.data("pool/pool.parquet"))["id"].head(count).to_list()
        found = cases.select("id", neighbours=pl.lit(first))
    else:
        found = pl.read_parquet(run.data(f"neighbours/{system.example}/found.parquet"))
    pairs = found.select("id", neighbour=pl.col("neighbours").list.head(count)).explode("neighbour").drop_nulls()
    listed = with_example(run, cases.select("id"), pairs).drop_nulls().group_by("id").agg(examples="example")
    return _join(cases, listed, "id").with_columns(example=pl.col("examples").list.first())


def _neighbours(run: Run, system: System, cases: pl.DataFrame) -> pl.DataFrame:
    if system.example == "nngen":
        return pl.read_parquet(run.data("neighbours/nngen/found.parquet"))

    from commitwright.retrieve.dense import choose

    found = pl.read_parquet(run.data("neighbours/dense/found.parquet"))
    return choose(found, cases if system.example == "partition" else None)


def _join(left: pl.DataFrame, right: pl.DataFrame, key: str) -> pl.DataFrame:
    return left.join(right, on=key, how="left", maintain_order="left_right")


if __name__ == "__main__":
    stage(main)
