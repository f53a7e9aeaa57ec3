"""The index of a corpus's vectors. LanceDB never writes the same bytes twice, so DVC tracks only the vectors."""

import hashlib
import shutil
from pathlib import Path

import polars as pl

from commitwright import disk
from commitwright.papers.retrieval import dense


def pooled_chunks(corpus: Path) -> pl.DataFrame:
    return pl.read_parquet(corpus / "vectors/*.parquet").filter("pooled").drop("pooled")


def current_index(corpus: Path, rebuild: bool = False) -> Path:
    """It is built if it is missing, as after `dvc pull`, or holds other vectors, as after `dvc checkout`."""
    folder, digest = corpus / "index", hashlib.sha256()
    for path in sorted(corpus.glob("vectors/*.parquet")):
        digest.update(path.read_bytes())
    if rebuild or not (folder / digest.hexdigest()).exists():
        shutil.rmtree(folder, ignore_errors=True)
        dense.build(pooled_chunks(corpus), folder)
        disk.write(folder / digest.hexdigest(), "")
    return folder
