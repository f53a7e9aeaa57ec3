"""Cuts diffs into chunks and embeds them, each distinct chunk once."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from commitwright.models.hub import revision_of
from commitwright.papers.retrieval import MAX_DIFF_CHARS
from commitwright.store import Store, fingerprint

Vectors = NDArray[np.float32]

_CPU_BATCH, _GPU_BATCH = 4, 128  # a CPU is fastest while a batch stays in its cache
# From the coarsest boundary to the finest: file, hunk, definition, blank line, line, word.
_BOUNDARIES = (
    r"\ndiff --git ",
    r"\n@@",
    r"\n[ +-][ \t]*(?:export |async )*(?:function|class|def|const|interface|func|fn) ",
    r"\n[ +-]?\n",
    r"\n",
    " ",
    "",
)


def chunk(diffs: Sequence[str], size: int | None) -> list[list[str]]:
    """Chunks overlap by a fifth. Only the start of a diff longer than the thesis allows is used."""
    starts = [diff[:MAX_DIFF_CHARS] for diff in diffs]
    if size is None:
        return [[diff] for diff in starts]

    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(
        list(_BOUNDARIES), is_separator_regex=True, chunk_size=size, chunk_overlap=size // 5
    )
    return [splitter.split_text(diff) for diff in starts]


@dataclass(frozen=True)
class Encoder:
    """A sentence-transformers model by name. A process loads it once, when it is first needed."""

    name: str
    pooling: ClassVar[tuple[str, ...]] = ()
    """Part of the cache key, so that two poolings of the same model do not share vectors."""

    def revision(self) -> str:
        return _revision(self.name)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Unit vectors."""
        model = _load(self.name)
        # The E5 family is trained to see this marker on both sides of a symmetric search.
        prompt = "query: " if "e5-" in self.name.lower() else None
        size = _CPU_BATCH if model.device.type == "cpu" else _GPU_BATCH
        return np.asarray(model.encode(texts, prompt=prompt, batch_size=size, normalize_embeddings=True), np.float32)


_revision = cache(revision_of)


@lru_cache(maxsize=1)
def _load(name: str) -> Any:
    from sentence_transformers import SentenceTransformer

    from commitwright.papers.onednn import with_onednn

    # Some models are stored in half precision, which most processors only emulate.
    return with_onednn(SentenceTransformer(name).float())


class VectorStore:
    """One encoder's vectors, by the content of their texts."""

    def __init__(self, encoder: Encoder, store: Store) -> None:
        self._encoder, self._store = encoder, store

    def missing(self, texts: Sequence[str]) -> list[str]:
        return [text for text in dict.fromkeys(texts) if self._store.get(self._key(text)) is None]

    def put(self, texts: Sequence[str], vectors: Vectors) -> None:
        self._store.put([(self._key(text), vector.tobytes()) for text, vector in zip(texts, vectors, strict=True)])

    def vectors(self, texts: Sequence[str]) -> Vectors:
        return np.stack([np.frombuffer(self._store.get(self._key(text)) or b"", np.float32) for text in texts])

    def _key(self, text: str) -> str:
        return fingerprint(self._encoder.revision(), text, *self._encoder.pooling)
