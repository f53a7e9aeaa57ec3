"""Chunk vectors in LanceDB, one table for each type."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import lancedb
import polars as pl
from lancedb.index import IvfFlat

INDEX_FROM = 100_000
"""A partition with so many chunks gets a vector index, which may miss a neighbour. A smaller one is searched whole."""

_QUERIES_PER_SEARCH = 64
_CELLS_SEARCHED = 32
_COSINE_DIGITS = 5


def build(chunks: pl.DataFrame, folder: Path, index_from: float = INDEX_FROM) -> None:
    """Takes `id`, `type` and `vector`, one row for each chunk."""
    database = lancedb.connect(folder)
    for (label,), partition in chunks.partition_by("type", as_dict=True).items():
        # A type may be an emoji, or empty, which a table's name may not.
        table = database.create_table(f"type_{str(label).encode().hex()}", partition.to_arrow(), mode="overwrite")
        if partition.height >= index_from:
            cells = IvfFlat("cosine", math.isqrt(partition.height), max_iterations=20, sample_rate=64)
            table.create_index("vector", config=cells)


def search(folder: Path, chunks: pl.DataFrame, hits: int, allowed: pl.DataFrame | None = None) -> pl.DataFrame:
    """The top commit for each `id` among `chunks`, in each partition and in the whole pool (partition null).

    Each of a query's chunks gives its `hits` nearest chunks, and each of those adds its cosine to its own commit.
    No commit finds itself. With `allowed`, which pairs `query` with `id`, it finds only those.
    """
    own = max(Counter(chunks["id"]).values())
    tables = _tables(folder)
    if not tables:
        return pl.DataFrame(schema=dict.fromkeys(("id", "partition", "neighbour"), pl.String))
    found = pl.concat(
        _nearest_chunks(table, chunks["vector"].to_list(), hits + own if allowed is None else table.count_rows())
        for table in tables
    )
    found = found.join(chunks.select(query="id").with_row_index("chunk"), on="chunk").filter(
        pl.col("id") != pl.col("query")
    )
    if allowed is not None:
        found = found.join(allowed, on=["query", "id"], how="semi")
    return (
        pl.concat([found, found.with_columns(type=pl.lit(None, pl.String))])
        .sort("cosine", "id", descending=[True, False])
        .filter(pl.int_range(pl.len()).over("chunk", "type") < hits)
        .group_by("query", "type", "id")
        .agg(pl.col("cosine").sum().round(_COSINE_DIGITS))
        .sort("query", "type", "cosine", "id", descending=[False, False, True, False])
        .unique(["query", "type"], keep="first", maintain_order=True)
        .select(id="query", partition="type", neighbour="id")
    )


def nearest(folder: Path, vectors: Sequence[list[float]], count: int) -> list[list[str]]:
    """For each vector, the ids of the nearest chunks in any partition, the nearest first."""
    found = pl.concat(_nearest_chunks(table, vectors, count) for table in _tables(folder))
    ranked = found.sort("chunk", "cosine", "id", descending=[False, True, False])
    return list(ranked.group_by("chunk", maintain_order=True).agg(pl.col("id").head(count))["id"].to_list())


class Neighbours:
    """The result of `search`, for looking commits up."""

    def __init__(self, found: pl.DataFrame) -> None:
        self._found = {
            (query, kind): other for query, kind, other in found.select("id", "partition", "neighbour").rows()
        }

    def of(self, commit: str, partition: str | None) -> str | None:
        """The nearest commit of that type. Where there is none, or no type is given, the nearest of all."""
        return self._found.get((commit, partition)) or self._found.get((commit, None))


def _tables(folder: Path) -> list["lancedb.table.Table"]:
    database = lancedb.connect(folder)
    return [database.open_table(table.stem) for table in sorted(folder.glob("*.lance"))]


def _nearest_chunks(table: "lancedb.table.Table", vectors: Sequence[list[float]], limit: int) -> pl.DataFrame:
    parts = []
    for start in range(0, len(vectors), _QUERIES_PER_SEARCH):
        batch = vectors[start : start + _QUERIES_PER_SEARCH]
        query = table.search(batch).distance_type("cosine").select(["id", "type", "_distance"]).limit(limit)
        rows = pl.DataFrame(query.nprobes(_CELLS_SEARCHED).to_arrow())
        position = pl.col("query_index") if "query_index" in rows.columns else pl.lit(0)  # absent for a lone query
        cosine = (1 - pl.col("_distance").cast(pl.Float64)).round(_COSINE_DIGITS)
        parts.append(rows.select("id", "type", chunk=(position + start).cast(pl.UInt32), cosine=cosine))
    return pl.concat(parts)
