"""Cuts diffs into chunks and embeds them, each distinct chunk once."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from commitwright.hub import revision_of
from commitwright.retrieve import MAX_DIFF_CHARS
from commitwright.store import Store, fingerprint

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


class Embedder:
    pooling: tuple[str, ...] = ()
    """Tells apart, in the store, another way to get a vector from the same model."""

    def __init__(self, model: str, store: Store) -> None:
        self._name, self._revision, self._store = model, revision_of(model), store

    @cached_property
    def _model(self) -> Any:
        from sentence_transformers import SentenceTransformer

        # Some models are stored in half precision, which most processors only emulate.
        return SentenceTransformer(self._name).float()

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Unit vectors. Texts embedded before come from the store, without loading the model."""
        keys = [fingerprint(self._revision, text, *self.pooling) for text in texts]
        known = {key: vector for key in keys if (vector := self._store.get(key)) is not None}
        if missing := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
            vectors = self._encode(list(missing.values()))
            fresh = {key: vector.astype(np.float32).tobytes() for key, vector in zip(missing, vectors, strict=True)}
            self._store.put(fresh.items())
            known |= fresh
        return np.stack([np.frombuffer(known[key], np.float32) for key in keys])

    def _encode(self, texts: Sequence[str]) -> Any:
        # The E5 family is trained to see this marker on both sides of a symmetric search.
        prompt = "query: " if "e5-" in self._name.lower() else None
        size = 4 if self._model.device.type == "cpu" else 128  # a CPU is fastest while a batch stays in its cache
        return self._model.encode(texts, prompt=prompt, batch_size=size, normalize_embeddings=True)
