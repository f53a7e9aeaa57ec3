"""Finds the files of a Hugging Face model id or folder. What has been downloaded once needs no network."""

import hashlib
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError

_MAX_CAUSE_CHARS = 160


def revision_of(model: str) -> str:
    """The hub's commit id, or a hash of the folder."""
    folder = config_of(model).parent
    if not Path(model).expanduser().is_dir():
        return folder.name
    digest = hashlib.sha256()
    for path in sorted(path for path in folder.rglob("*") if path.is_file()):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def config_of(model: str) -> Path:
    if path := file_of(model, "config.json"):
        return path
    raise CommitwrightError(f"{model} is not a model: it has no config.json")


def file_of(model: str, name: str) -> Path | None:
    """None if the model has no such file. A download shows its progress."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder / name if (folder / name).is_file() else None

    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        if (cached := try_to_load_from_cache(model, name)) is not None:
            return Path(cached) if isinstance(cached, str) else None

        from huggingface_hub import hf_hub_download

        return Path(hf_hub_download(model, name))
    except RemoteEntryNotFoundError:
        return None
    except Exception as error:  # the hub's client raises its own errors, those of its HTTP library, and ValueError
        cause = str(error).partition("\n")[0][:_MAX_CAUSE_CHARS]
        raise CommitwrightError(f"the model '{model}' is not a folder and cannot be downloaded: {cause}") from error


def pretrained(kind: Any, model: str, **options: Any) -> Any:
    """Calls `from_pretrained` of a class of transformers, which would otherwise ask the hub at every start."""
    source = str(Path(model).expanduser())
    try:
        try:
            return kind.from_pretrained(source, local_files_only=True, **options)
        except (OSError, ValueError):
            return kind.from_pretrained(source, **options)
    except (OSError, ValueError) as error:
        raise CommitwrightError(f"cannot load '{model}': {str(error).splitlines()[0]}") from error
