"""Embeds the texts that no earlier run has."""

from collections.abc import Sequence
from functools import partial

from tqdm import tqdm

from commitwright.errors import CommitwrightError
from commitwright.papers.retrieval.embedding import Encoder, Vectors, VectorStore
from commitwright.store import Store
from flows.cluster import MODEL_IN_USE
from flows.pool import in_parallel
from flows.project.params import Runtime
from flows.project.run import cache_folder

_TEXTS_A_TASK = 250


def embedded(title: str, encoder: Encoder, texts: Sequence[str], runtime: Runtime) -> VectorStore:
    """A store that has the vector of every text. Only this process writes to it."""
    store = VectorStore(encoder, Store(cache_folder() / "embeddings.sqlite"))
    missing = store.missing(texts)
    shards = [missing[start : start + _TEXTS_A_TASK] for start in range(0, len(missing), _TEXTS_A_TASK)]
    print(f"{len(missing)} of {len(texts)} texts are new to {encoder.name}", flush=True)
    with tqdm(desc="embedding", total=len(missing), unit="text", disable=not missing) as progress:

        def keep(number: int, vectors: Vectors) -> None:
            store.put(shards[number], vectors)
            progress.update(len(vectors))

        jobs = [partial(_encode, encoder, encoder.revision(), shard) for shard in shards]
        in_parallel("embed", title, jobs, 1, runtime, keep)
    return store


def _encode(encoder: Encoder, revision: str, texts: Sequence[str]) -> Vectors:
    with MODEL_IN_USE:
        if encoder.revision() != revision:
            raise CommitwrightError(f"a worker has another revision of {encoder.name} than this machine")
        return encoder.encode(texts)
