"""Times the stages from empty caches, on a small and a large corpus, against an instant endpoint."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import polars as pl

from benchmarks.bench import serve
from benchmarks.timing import LARGE, SMALL, record, repository
from benchmarks.workspace import workspace
from commitwright.models.base import Reply
from commitwright.papers.ericommitter.what_why.labels import FILES
from flows.project.run import command

_SYSTEMS = ["floor", "nngen", "arc_pr", "race", "eri_lexical", "eri_semantic"]
_POOLED = [
    *("resolve", "collect", "prepare", "finetune", "classify", "embed", "index", "retrieve_dense", "retrieve_nngen"),
    *("filter_pool", "retrieve_eri lexical", "retrieve_eri semantic", "race", "assemble"),
    *(f"generate {system}" for system in _SYSTEMS),
    *("score", "report"),
]
_ON_OWN_FILES = ["what_why", "curate", "import_outputs"]
_REPLAYED = ["retrieve_history", "tuning_examples", "tune"]


def _own_files(dataset: Path, folder: Path) -> Path:
    """Labels and predictions of the corpus's size. They say nothing true, which makes no difference to the time."""
    rows = pl.read_parquet(dataset).with_row_index()
    folder.mkdir()
    labels = rows.select(new_message1="message", label=pl.col("index") % 4, repo_id=pl.lit("one"))
    tenth = rows.height // 10
    for name, part in zip(FILES, (labels[2 * tenth :], labels[tenth : 2 * tenth], labels[:tenth], labels), strict=True):
        part.write_csv(folder / name)
    rows.select("id", pl.col("message").reverse()).write_csv(predictions := folder / "predictions.csv")
    return predictions


def main() -> None:
    report: dict[str, dict[str, Any]] = defaultdict(dict)
    with workspace(OPENAI_BASE_URL=serve(lambda _: Reply("fix: handle the edge case"))) as place:

        def run(step: str, corpus: str, size: int) -> None:
            stage, *arguments = step.split()
            report[step].setdefault(str(size), place.run(stage, corpus, *arguments)._asdict())

        for name, size in {SMALL: 30, LARGE: 300}.items():
            path, tip = repository(name)
            source = {"sources": [{"git": str(path), "rev": tip}], "filters": {"newest": size, "max_diff_chars": 5000}}
            pooled = source | {"split": {"test": 0.1}, "systems": _SYSTEMS, "reference": "arc_pr"}
            place.select(f"pooled{size}", pooled, backend={"model": "instant"}, race={"commits": size // 10})
            for step in _POOLED:
                run(step, f"pooled{size}", size)
            file = _own_files(place.folder / f"data/pooled{size}/dataset.parquet", place.folder / f"files{size}")
            curated = pooled | {"curate": True, "imported": {"other": {"file": str(file)}}}
            place.select(f"pooled{size}", curated, backend={"model": "instant"}, what_why={"labels": str(file.parent)})
            for step in ("resolve", *_ON_OWN_FILES):
                run(step, f"pooled{size}", size)
            replayed = source | {"systems": ["commitwright_tuned"], "reference": "commitwright_tuned"}
            replayed["split"] = {"by": "replay", "test": size // 10, "valid": 4}
            place.select(f"replayed{size}", replayed, tuning={"commits": size // 15, "held_back": 4})
            for step in (*_POOLED[:3], *_REPLAYED):
                run(step, f"replayed{size}", size)
    record("stages", report)


if __name__ == "__main__":
    command(main)
