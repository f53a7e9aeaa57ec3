"""A tuned model on disk: a Hugging Face folder, with one file of ours that says how it came about."""

import json
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo

FORMAT = 1
"""It stands for the prompt too: a model keeps getting the one that it was tuned on."""

_RECORD = "commitwright.json"


def folder_in(repo: Repo) -> Path:
    """Inside git's own directory, which a clone cannot bring along."""
    return repo.common_dir / "commitwright" / "tuned"


def about(folder: Path) -> dict[str, Any] | None:
    """None if no tuned model is there."""
    if _aside(folder).exists() and not folder.exists():  # killed between the two moves of `replacing`
        _aside(folder).rename(folder)
    if not (folder / _RECORD).exists():
        return None
    try:
        record = dict(json.loads((folder / _RECORD).read_bytes()))
        newer = record["format"] > FORMAT
    except (ValueError, TypeError, KeyError):
        raise CommitwrightError(f"{folder / _RECORD} is damaged: delete its folder, and tune again") from None
    if newer:
        raise CommitwrightError(f"{folder} was tuned by a newer Commitwright: upgrade to use it")
    return record


@contextmanager
def replacing(folder: Path, report: Mapping[str, Any]) -> Iterator[Path]:
    """Gives a folder to write to, which takes the other's place only once it is whole."""
    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    yield partial
    # How long it took is left out, so that equal weights give an equal folder.
    record = {"format": FORMAT} | {key: value for key, value in report.items() if key != "minutes"}
    (partial / _RECORD).write_text(json.dumps(record, indent=2) + "\n")
    shutil.rmtree(_aside(folder), ignore_errors=True)
    if folder.exists():
        folder.rename(_aside(folder))
    partial.rename(folder)
    shutil.rmtree(_aside(folder), ignore_errors=True)


def _aside(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.old")
