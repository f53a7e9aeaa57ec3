"""Finds each query's nearest commits in the filtered pool, by one of ERICommitter's retrievers."""

import time
from collections.abc import Callable

import polars as pl

from flows.project.params import MAX_EXAMPLES
from flows.project.run import Run, read_json, stage
from stages.queries import queries
from stages.timings import track_without_times

Search = Callable[[], list[list[str]]]
"""For each query, ids with the nearest first."""

_DEPTH = MAX_EXAMPLES + 1  # a validation commit finds itself


def main(run: Run, retriever: str) -> None:
    output, report = run.output(f"neighbours/{retriever}"), None
    if run.plan(retriever):
        pool, asked, start = pl.read_parquet(run.data("pool/pool.parquet")), queries(run), time.perf_counter()
        search = {"lexical": _lexical, "semantic": _semantic}[retriever](run, pool, asked)
        ready = time.perf_counter()
        found = search()
        seconds = {"indexing": round(ready - start, 3), "search": round(time.perf_counter() - ready, 3)}
        others = [[other for other in ids if other != own] for own, ids in zip(asked["id"], found, strict=True)]
        asked.select("id", neighbours=pl.Series(others, dtype=pl.List(pl.String))).write_parquet(
            output / "found.parquet"
        )
        report = {"pool": read_json(run.data("pool/counts.json")), "queries": asked.height, "seconds": seconds}
    track_without_times(run, f"retrieval_{retriever}", report)


def _lexical(run: Run, pool: pl.DataFrame, asked: pl.DataFrame) -> Search:
    from commitwright.papers.ericommitter.lexical import Lexical

    index, ids = Lexical(pool["diff"]), pool["id"].to_list()
    return lambda: [[ids[row] for row in index.nearest(diff, _DEPTH)] for diff in asked["diff"]]


def _semantic(run: Run, pool: pl.DataFrame, asked: pl.DataFrame) -> Search:
    from commitwright.papers.ericommitter.semantic import FirstTokenEncoder, marked
    from commitwright.papers.retrieval import dense
    from flows.embed import embedded

    known, wanted = list(map(marked, pool["diff"])), list(map(marked, asked["diff"]))
    encoder, folder = FirstTokenEncoder(run.params.retrieval.encoder), run.data("semantic_index")
    store = embedded(f"{run.name} semantic", encoder, known + wanted, run.params.runtime)
    dense.build(pool.select("id", type=pl.lit(""), vector=pl.Series(store.vectors(known))), folder)
    return lambda: dense.nearest(folder, store.vectors(wanted).tolist(), _DEPTH)


if __name__ == "__main__":
    stage(main)
