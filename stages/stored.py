"""Answers a system's questions about a commit of the corpus, from what the stages before have stored."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import polars as pl
from pydantic import TypeAdapter

from commitwright.engine.example import Example
from commitwright.evaluation.systems.lookup import HistoryLookup, Lookup
from commitwright.history.context import Context
from commitwright.models.hub import revision_of
from flows.project.run import Run

if TYPE_CHECKING:
    from commitwright.papers.retrieval.dense import Neighbours

_CONTEXT = TypeAdapter(Context)


class Outputs:
    """The files of the earlier stages, each read once and only if a system needs it."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._tables: dict[str, dict[str, Any]] = {}
        self._hashes: dict[str, str] = {}

    def rows(self, name: str) -> dict[str, Any]:
        """A table's rows by commit id."""
        if name not in self._tables:
            self._tables[name] = pl.read_parquet(self.run.data(name)).rows_by_key("id", named=True, unique=True)
        return self._tables[name]

    def example(self, commit: str | None) -> Example | None:
        return Example(*self._examples.row(self._places[commit])) if commit else None

    def hash_of(self, folder: str) -> str:
        if folder not in self._hashes:
            self._hashes[folder] = revision_of(folder)
        return self._hashes[folder]

    @cached_property
    def dense(self) -> "Neighbours":
        from commitwright.papers.retrieval.dense import Neighbours

        return Neighbours(pl.read_parquet(self.run.data("neighbours/dense/found.parquet")))

    @cached_property
    def pool(self) -> list[str]:
        return pl.read_parquet(self.run.data("pool/pool.parquet"), columns=["id"])["id"].to_list()

    @cached_property
    def _examples(self) -> pl.DataFrame:
        return pl.read_parquet(self.run.data("dataset.parquet"), columns=["id", "message", "type", "diff"])

    @cached_property
    def _places(self) -> dict[str, int]:
        return {commit: place for place, commit in enumerate(self._examples["id"])}


@dataclass(frozen=True)
class StoredLookup(Lookup):
    outputs: Outputs
    commit: dict[str, Any]
    """Its row in the data set."""
    example_count: int

    def convention(self) -> str:
        return self._replay.convention() if self._replay else self.outputs.run.corpus.filters.format or "free"

    def context(self) -> Context:
        return self._replay.context() if self._replay else super().context()

    def linear_prefix(self) -> tuple[str, str]:
        if self._replay:
            return self._replay.linear_prefix()
        labels = self._row("labels/labels.parquet")
        return labels["linear"], labels["scope"]

    def predicted_type(self) -> str:
        if self._replay:
            return self._replay.predicted_type()
        return str(self._row("labels/labels.parquet")[self.outputs.run.params.classifier.use])

    def true_type(self) -> str:
        return str(self.commit["type"])

    def nngen_example(self) -> Example | None:
        if self._replay:
            return self._replay.nngen_example()
        return self.outputs.example(self._row("neighbours/nngen/found.parquet")["neighbour"])

    def dense_example(self, partition: str | None) -> Example | None:
        return self.outputs.example(self.outputs.dense.of(self.commit["id"], partition))

    def pool_examples(self, retriever: str | None) -> tuple[Example, ...]:
        ids = self._row(f"neighbours/{retriever}/found.parquet")["neighbours"] if retriever else self.outputs.pool
        return tuple(filter(None, map(self.outputs.example, ids[: self.example_count])))

    def checkpoint(self, stage: str) -> tuple[str, str]:
        """There is none if tuning did not beat the untuned model."""
        folder = self.outputs.run.data({"race": "race", "tune": "tuned/model"}[stage])
        return (str(folder), self.outputs.hash_of(str(folder))) if folder.exists() else ("", "")

    def _row(self, table: str) -> Any:
        return self.outputs.rows(table)[self.commit["id"]]

    @cached_property
    def _replay(self) -> HistoryLookup | None:
        if self.outputs.run.corpus.split.by != "replay":
            return None
        row = self._row("neighbours/history/found.parquet")
        return HistoryLookup(_CONTEXT.validate_json(row["context"]), row["example"] and Example(**row["example"]))
