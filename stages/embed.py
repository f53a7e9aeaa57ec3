"""Chunks and embeds every diff of the corpus."""

from functools import partial

import polars as pl
from tqdm import tqdm

from commitwright.retrieve.embedding import Embedder, chunk
from commitwright.store import Store
from stages.run import Run, cache_folder, stage

_CHUNKS_A_TASK = 1000


def main(run: Run) -> None:
    output = run.output("vectors")
    if not run.plan("embed"):
        return

    from flows.pool import in_parallel

    dataset = pl.read_parquet(run.data("dataset.parquet"), columns=["id", "type", "split", "diff"])
    texts = pl.Series(chunk(dataset["diff"].to_list(), run.params.embedding.chunk_size))
    chunks = dataset.select("id", "type", "split", text=texts).explode("text")
    embedder = Embedder(run.params.embedding.model, Store(cache_folder() / "embeddings.sqlite"))
    progress = tqdm(desc="embedding", total=chunks.height, unit="chunk")

    def embed(number: int, shard: pl.DataFrame) -> None:
        vectors = pl.Series(embedder.embed(shard["text"].to_list()))
        shard.select("id", "type", "split", vector=vectors).write_parquet(output / f"{number:06}.parquet")
        progress.update(shard.height)

    with progress:
        in_parallel("embed", run.name, [partial(embed, *job) for job in enumerate(chunks.iter_slices(_CHUNKS_A_TASK))])


if __name__ == "__main__":
    stage(main)
