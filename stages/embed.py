"""Chunks and embeds every diff of the corpus."""

from flows.project.run import Run, stage

_CHUNKS_A_FILE = 10_000


def main(run: Run) -> None:
    output = run.output("vectors")
    if not run.plan("embed"):
        return

    import polars as pl

    from commitwright.papers.retrieval import MAX_DIFF_CHARS
    from commitwright.papers.retrieval.embedding import Encoder, chunk
    from flows.embed import embedded
    from stages.queries import queries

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
    store = embedded(run.name, Encoder(run.params.embedding.model), chunks["text"].to_list(), run.params.runtime)
    for number, part in enumerate(chunks.iter_slices(_CHUNKS_A_FILE)):
        vectors = pl.Series(store.vectors(part["text"].to_list()))
        part.drop("text").with_columns(vector=vectors).write_parquet(output / f"{number:06}.parquet")


if __name__ == "__main__":
    stage(main)
