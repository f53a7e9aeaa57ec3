"""Runs a system of the papers on a new change, with what the pipeline built for a corpus."""

import json
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from commitwright.changes.diff import render
from commitwright.classify import linear
from commitwright.classify.features import features
from commitwright.errors import CommitwrightError
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case, Example


class Build:
    """One corpus's folder under `data/`."""

    def __init__(self, folder: Path, name: str) -> None:
        self._folder, self._system = folder, SYSTEMS[name]
        if self._system.upper_bound:
            raise CommitwrightError(f"{name} is an upper bound that needs the true type; use arc_pr")
        manifest = folder / "built.json"
        self._built: dict[str, Any] = json.loads(manifest.read_bytes()) if manifest.is_file() else {"systems": {}}
        if name not in self._built["systems"]:
            raise CommitwrightError(
                f"{folder} holds no build of {name}: run `make repro`, and name data/CORPUS with --build"
            )
        if not all(map(find_spec, ("polars", "lancedb"))):
            raise CommitwrightError(f"{name} needs the `pipeline` extra: in a clone, run pip install '.[pipeline]'")
        self.writer: dict[str, Any] = self._built["systems"][name]
        """The model, template and settings that the system was scored with; empty if it needs no model."""

    def complete(self, case: Case) -> Case:
        """Replaces what the repository's own history gave with the corpus's convention, type and example."""
        diff = render(case.change)
        case = replace(case, convention=self._built["convention"], type="", scope="")
        if self._system.prefix and self._built["classifier"] == "encoder":
            from commitwright.classify import encoder

            case = replace(case, type=encoder.predict(self._folder / "encoder", [diff])[0])
        elif self._system.prefix:
            (guess,) = linear.predict(self._folder / "labels" / "linear.sqlite", [features(case.change)])
            case = replace(case, type=guess.types[0])
        return replace(case, example=self._example(diff, case.type))

    def _example(self, diff: str, kind: str) -> Example:
        import polars as pl

        pool = pl.scan_parquet(self._folder / "dataset.parquet").filter(pl.col("split") != "test")
        pool = pool.select("id", "message", "type", "diff")
        if self._system.example == "nngen":
            from commitwright.retrieve.nngen import nearest

            rows = pool.collect()
            return Example(*rows.row(next(nearest(rows["diff"].to_list(), [diff], [range(rows.height)])) or 0))

        from commitwright.retrieve import dense
        from commitwright.retrieve.embedding import Encoder, chunk

        settings = self._built["embedding"]
        vectors = Encoder(settings["model"]).encode(chunk([diff], settings["chunk_size"])[0])
        query = pl.DataFrame({"vector": vectors}).with_columns(id=pl.lit(""))
        found = dense.search(self._folder / "index", query, self._built["hits"])
        wanted = pl.DataFrame({"id": [""], "type": [kind]}) if self._system.example == "partition" else None
        return Example(*pool.filter(id=dense.choose(found, wanted)["neighbour"][0]).collect().row(0))
