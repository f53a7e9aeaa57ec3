"""Times our BM25 beside rank_bm25, and our dense search beside Chroma, on the commits of the `angular` sources.

It needs `pip install rank_bm25 chromadb`. After a run of `angular`, it also measures the vector index on its vectors.
"""

import math
import random
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import mean
from typing import Any, TypeVar

import numpy as np
import polars as pl
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

from benchmarks.timing import record
from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.git_reader import read_git
from commitwright.evaluation.corpora.spec import Filters
from commitwright.git.sources import pin
from commitwright.papers.ericommitter.lexical import Lexical, terms_of
from commitwright.papers.retrieval import MAX_DIFF_CHARS, dense
from flows.project.params import load
from flows.project.run import Run, cache_folder, command, mirror_folder

Result = TypeVar("Result")

_POOL, _QUERIES, _LEXICAL_QUERIES, _WIDTH = 50_000, 1000, 20, 384


def _timed(work: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return work(), round(time.perf_counter() - start, 3)


def _diffs() -> list[str]:
    path, run = cache_folder() / "retrieval-benchmark.parquet", Run("angular", load())
    if not path.exists():
        found: dict[str, str] = {}
        for number, source in enumerate(run.corpus.sources):
            tip = pin(source.git or "", source.rev, cache_folder() / "clones", mirror_folder())
            commit_filter = CommitFilter(Filters(format=None, drop_bots=True, max_diff_chars=MAX_DIFF_CHARS))
            found |= {commit.digest: commit.diff for commit in read_git(run.repo(number), tip, "", commit_filter)}
        pl.DataFrame({"diff": list(found.values())}).write_parquet(path)
    return random.Random(0).sample(pl.read_parquet(path)["diff"].to_list(), _POOL + _QUERIES)


def _lexical(pool: Sequence[str], queries: Sequence[str]) -> dict[str, Any]:
    from rank_bm25 import BM25Okapi

    ours, our_indexing = _timed(lambda: Lexical(pool))
    theirs, their_indexing = _timed(lambda: BM25Okapi(list(map(terms_of, pool))))
    found, our_search = _timed(lambda: [ours.nearest(diff, 1) for diff in queries])
    wanted, their_search = _timed(lambda: [int(theirs.get_scores(terms_of(diff)).argmax()) for diff in queries])
    return {
        "queries": len(queries),
        "indexing_seconds": {"ours": our_indexing, "rank_bm25": their_indexing},
        "search_seconds": {"ours": our_search, "rank_bm25": their_search},
        "ratio": round(their_search / our_search, 1),
        "top_1_agreement": sum(rows == [row] for rows, row in zip(found, wanted, strict=True)) / len(queries),
    }


def _dense(diffs: Sequence[str]) -> dict[str, Any]:
    """The vectors are those of latent semantic analysis, which an encoder would take an hour to replace."""
    import chromadb

    counts = TfidfVectorizer(analyzer=terms_of, min_df=3, sublinear_tf=True, dtype=np.float32).fit_transform(diffs)
    vectors = normalize(TruncatedSVD(_WIDTH, n_iter=1, random_state=0).fit_transform(counts))
    pool, queries, ids = vectors[:_POOL], vectors[_POOL:], list(map(str, range(_POOL)))

    def lance(folder: str) -> list[list[str]]:
        dense.build(pl.DataFrame({"id": ids, "type": "", "vector": pool}), Path(folder, "lance"))
        return dense.nearest(Path(folder, "lance"), queries.tolist(), 1)

    def chroma(folder: str) -> list[list[str]]:
        client = chromadb.PersistentClient(folder, chromadb.Settings(anonymized_telemetry=False))
        collection = client.create_collection("pool", metadata={"hnsw:space": "cosine"}, embedding_function=None)
        for start in range(0, _POOL, size := client.get_max_batch_size()):
            collection.add(ids[start : start + size], pool[start : start + size])
        return list(collection.query(queries, n_results=1, include=[])["ids"])

    best, seconds, recall = (queries @ pool.T).max(1), {}, {}
    for name, search in {"ours": lance, "chroma": chroma}.items():
        with tempfile.TemporaryDirectory() as folder:
            found, seconds[name] = _timed(partial(search, folder))
        recall[name] = float(((queries * pool[[int(row[0]) for row in found]]).sum(1) >= best - 1e-4).mean())
    return {
        "queries": len(queries),
        "seconds": seconds,
        "ratio": round(seconds["chroma"] / seconds["ours"], 1),
        "recall_at_1": recall,
    }


def _indexed(chunks: pl.DataFrame) -> dict[str, Any]:
    """The vector index beside a whole search, on an encoder's vectors of real chunks, all in one partition."""
    pool = chunks.filter("pooled").select("vector", id=pl.int_range(pl.len()).cast(pl.String), type=pl.lit(""))
    queries, found, seconds = chunks.filter(~pl.col("pooled"))["vector"].to_list(), {}, {}
    for name, index_from in {"whole": math.inf, "indexed": 0}.items():
        with tempfile.TemporaryDirectory() as folder:
            _, building = _timed(partial(dense.build, pool, Path(folder), index_from))
            found[name], search = _timed(partial(dense.nearest, Path(folder), queries, 4))
        seconds[name] = {"building": building, "search": search}
    pairs = list(zip(found["whole"], found["indexed"], strict=True))
    recall = {f"recall_at_{k}": round(mean(len({*a[:k]} & {*b[:k]}) / k for a, b in pairs), 4) for k in (1, 4)}
    return {"chunks": pool.height, "queries": len(queries), "seconds": seconds, **recall}


def main() -> None:
    diffs = _diffs()
    report = {"pool": _POOL, "lexical": _lexical(diffs[:_POOL], diffs[-_LEXICAL_QUERIES:]), "dense": _dense(diffs)}
    if vectors := sorted(Path("data/angular/vectors").glob("*.parquet")):
        report["vector_index"] = _indexed(pl.read_parquet(vectors))
    record("retrieval", report)


if __name__ == "__main__":
    command(main)
