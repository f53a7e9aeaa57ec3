"""A tuned model on disk: a Hugging Face folder, with one file of ours that records how it was trained."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo

FORMAT = 1
"""The version covers the prompt's layout too, since a model only works with the layout that it was tuned on."""

_METADATA_FILE = "commitwright.json"


def folder_in(repo: Repo) -> Path:
    """The folder is inside git's own directory, so that a cloned repository cannot supply a model."""
    return repo.common_dir / "commitwright" / "tuned"


def load_metadata(folder: Path) -> dict[str, Any] | None:
    """None if no tuned model is there."""
    if _backup(folder).exists() and not folder.exists():  # killed between the two moves of `replacing`
        _backup(folder).rename(folder)
    if not (folder / _METADATA_FILE).exists():
        return None
    try:
        metadata = dict(json.loads((folder / _METADATA_FILE).read_bytes()))
        newer = metadata["format"] > FORMAT
    except (ValueError, TypeError, KeyError):
        raise CommitwrightError(f"{folder / _METADATA_FILE} is damaged: delete its folder, and tune again") from None
    if newer:
        raise CommitwrightError(f"{folder} was tuned by a newer Commitwright: upgrade to use it")
    return metadata


@contextmanager
def replacing(folder: Path, report: Mapping[str, Any]) -> Iterator[Path]:
    """Yields a temporary folder to write the model to, which replaces `folder` once it is complete."""
    import shutil  # every run with a model imports this module

    partial = folder.with_name(f"{folder.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    yield partial
    # How long it took is left out, so that equal weights give an equal folder.
    metadata = {"format": FORMAT} | {key: value for key, value in report.items() if key != "minutes"}
    (partial / _METADATA_FILE).write_text(json.dumps(metadata, indent=2) + "\n")
    shutil.rmtree(_backup(folder), ignore_errors=True)
    if folder.exists():
        folder.rename(_backup(folder))
    partial.rename(folder)
    shutil.rmtree(_backup(folder), ignore_errors=True)


def _backup(folder: Path) -> Path:
    return folder.with_name(f"{folder.name}.old")
