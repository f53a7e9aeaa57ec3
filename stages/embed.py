"""Chunks and embeds every diff of the corpus."""

from functools import partial

import polars as pl
from tqdm import tqdm

from commitwright.retrieve import MAX_DIFF_CHARS
from commitwright.retrieve.embedding import Embedder, chunk
from commitwright.store import Store
from stages.queries import queries
from stages.run import Run, cache_folder, stage

_CHUNKS_A_TASK = 1000


def main(run: Run) -> None:
    output = run.output("vectors")
    if not run.plan("embed"):
        return

    from flows.pool import in_parallel

    dataset = pl.read_parquet(run.data("dataset.parquet"), columns=["id", "source", "type", "split", "diff"])
    dataset = dataset.with_columns(pooled=pl.col("split") != "test")
    if run.corpus.split.by == "replay":
        # As in the thesis, examples are small changes to one file. A test commit is one for those that follow it.
        small = (pl.col("diff").str.len_chars() <= MAX_DIFF_CHARS) & ~pl.col("diff").str.contains("\ndiff --git ")
        dataset = dataset.with_columns(pooled=small).filter(
            pl.col("pooled") | pl.col("id").is_in(queries(run)["id"].to_list())
        )
    texts = pl.Series(chunk(dataset["diff"].to_list(), run.params.embedding.chunk_size))
    chunks = dataset.select("id", "source", "type", "pooled", text=texts).explode("text")
    embedder = Embedder(run.params.embedding.model, Store(cache_folder() / "embeddings.sqlite"))
    progress = tqdm(desc="embedding", total=chunks.height, unit="chunk")

    def embed(number: int, shard: pl.DataFrame) -> None:
        vectors = pl.Series(embedder.embed(shard["text"].to_list()))
        shard.drop("text").with_columns(vector=vectors).write_parquet(output / f"{number:06}.parquet")
        progress.update(shard.height)

    with progress:
        in_parallel("embed", run.name, [partial(embed, *job) for job in enumerate(chunks.iter_slices(_CHUNKS_A_TASK))])


if __name__ == "__main__":
    stage(main)
