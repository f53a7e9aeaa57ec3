"""Looks a new change up in what the pipeline built for a corpus, so that the command can run a paper's system."""

import json
from dataclasses import dataclass
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

from commitwright.changes.diff import Change, render
from commitwright.engine.example import Example
from commitwright.errors import CommitwrightError
from commitwright.evaluation.systems.lookup import Lookup
from commitwright.history.features import features
from commitwright.papers.arc_pr import linear

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class BuildLookup(Lookup):
    folder: Path
    """One corpus's folder under `data/`."""
    system: str
    change: Change

    @property
    def scored_with(self) -> dict[str, Any]:
        """The model, template and budget of the system's run; empty if it needs no model."""
        return dict(self._manifest["systems"][self.system])

    def convention(self) -> str:
        return str(self._manifest["convention"])

    def linear_prefix(self) -> tuple[str, str]:
        (prediction,) = linear.predict(self.folder / "labels" / "linear.sqlite", [features(self.change)])
        return prediction.types[0], prediction.scopes[0]

    def predicted_type(self) -> str:
        if self._manifest["classifier"] != "encoder":
            return super().predicted_type()

        from commitwright.papers.arc_pr import encoder

        return encoder.predict(self.folder / "encoder", [render(self.change)])[0]

    def nngen_example(self) -> Example:
        from commitwright.papers.nngen.search import nearest

        rows = self._pool().collect()
        return Example(
            *rows.row(next(nearest(rows["diff"].to_list(), [render(self.change)], [range(rows.height)])) or 0)
        )

    def dense_example(self, partition: str | None) -> Example:
        import polars as pl

        from commitwright.papers.retrieval import dense
        from commitwright.papers.retrieval.corpus_index import current_index
        from commitwright.papers.retrieval.embedding import Encoder, chunk

        settings = self._manifest["embedding"]
        vectors = Encoder(settings["model"]).encode(chunk([render(self.change)], settings["chunk_size"])[0])
        query = pl.DataFrame({"vector": vectors}).with_columns(id=pl.lit(""))
        found = dense.Neighbours(dense.search(current_index(self.folder), query, self._manifest["hits"]))
        return Example(*self._pool().filter(id=found.of("", partition)).collect().row(0))

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        path = self.folder / "built.json"
        manifest: dict[str, Any] = json.loads(path.read_bytes()) if path.is_file() else {"systems": {}}
        if self.system not in manifest["systems"]:
            raise CommitwrightError(
                f"{self.folder} holds no build of {self.system}: run `make repro`, and name data/CORPUS with --build"
            )
        if not all(map(find_spec, ("polars", "lancedb"))):
            raise CommitwrightError(
                f"{self.system} needs the `pipeline` extra: in a clone, run pip install '.[pipeline]'"
            )
        return manifest

    def _pool(self) -> "pl.LazyFrame":
        import polars as pl

        pool = pl.scan_parquet(self.folder / "dataset.parquet").filter(pl.col("split") != "test")
        return pool.select("id", "message", "type", "diff")
