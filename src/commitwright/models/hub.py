"""Finds the files of a Hugging Face model id or folder. What has been downloaded once needs no network."""

import hashlib
import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from http import HTTPStatus
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError

_MAX_CAUSE_CHARS = 160
_WEIGHTS, _WEIGHTS_INDEX = "model.safetensors", "model.safetensors.index.json"
_OLD_WEIGHTS = "pytorch_model.bin"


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


def read_json(path: Path | None) -> dict[str, Any]:
    """Empty for a file that the model does not have."""
    try:
        return dict(json.loads(path.read_bytes())) if path else {}
    except (ValueError, TypeError):
        raise CommitwrightError(f"{path} is damaged: delete it, then download or tune the model again") from None


def file_of(model: str, name: str) -> Path | None:
    """None if the model has no such file. A download shows its progress."""
    if (path := _on_disk(model, name)) or _is_known_to_lack(model, name):
        return path

    from huggingface_hub import hf_hub_download

    try:
        with _asking_hub(model):
            path = Path(hf_hub_download(model, name))
    except CommitwrightError:
        if not is_downloaded(model):  # otherwise it is an optional file that nobody has asked for yet
            raise
    return path


def weights_of(model: str) -> list[Path]:
    """The safetensors files, or none if the weights have another format. States the size of a download first."""
    announce_download(model)
    index = file_of(model, _WEIGHTS_INDEX) if has_file(model, _WEIGHTS_INDEX) else None
    return [path for name in _weight_names(index) if (path := file_of(model, name))]


def has_file(model: str, name: str) -> bool:
    """For a small file that few models have. The hub is not asked again once the weights are here."""
    return (_on_disk if is_downloaded(model) else file_of)(model, name) is not None


def has_safetensors(model: str) -> bool:
    """Found out without downloading them."""
    if _on_disk(model, _WEIGHTS) or file_of(model, _WEIGHTS_INDEX):
        return True
    return not _is_known_to_lack(model, _WEIGHTS) and _missing_bytes(model, _WEIGHTS) > 0


def is_downloaded(model: str) -> bool:
    """Whether all the weights are on this machine. It needs no network."""
    indexes = _on_disk(model, _WEIGHTS_INDEX), _on_disk(model, f"{_OLD_WEIGHTS}.index.json")
    formats = _weight_names(indexes[0]), _weight_names(indexes[1], _OLD_WEIGHTS)
    return any(all(_on_disk(model, name) for name in names) for names in formats)


def announce_download(model: str) -> None:
    """Says how large the missing weights are, on stderr, where the progress of their download will follow."""
    if Path(model).expanduser().is_dir() or is_downloaded(model):
        return
    size = _missing_bytes(model, _WEIGHTS) or _missing_bytes(model, _OLD_WEIGHTS)
    if size:
        print(f"commitwright: downloading {model}, once: {format_size(size)}", file=sys.stderr, flush=True)


def format_size(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"


def _missing_bytes(model: str, single_file: str) -> int:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    size = 0
    for name in _weight_names(file_of(model, f"{single_file}.index.json"), single_file):
        if not _on_disk(model, name):
            with _asking_hub(model):
                size += get_hf_file_metadata(hf_hub_url(model, name)).size or 0
    return size


def _weight_names(index: Path | None, single_file: str = _WEIGHTS) -> list[str]:
    return sorted(set(read_json(index).get("weight_map", {}).values())) or [single_file]


def _on_disk(model: str, name: str) -> Path | None:
    folder = Path(model).expanduser()
    if folder.is_dir():
        return folder / name if (folder / name).is_file() else None
    cached = _cache_entry(model, name)
    return Path(cached) if isinstance(cached, str) else None


def _is_known_to_lack(model: str, name: str) -> bool:
    return Path(model).expanduser().is_dir() or _cache_entry(model, name) is not None


def _cache_entry(model: str, name: str) -> object:
    """A path, a mark that the model has no such file, or None if the hub has not been asked."""
    from huggingface_hub import try_to_load_from_cache

    try:
        return try_to_load_from_cache(model, name)
    except ValueError:  # not a valid id, which asking the hub will report
        return None


@contextmanager
def _asking_hub(model: str) -> Iterator[None]:
    """A file that the model does not have ends the block without an error."""
    from huggingface_hub.errors import RemoteEntryNotFoundError

    try:
        yield
    except RemoteEntryNotFoundError:
        return
    except Exception as error:  # the hub's client raises its own errors, those of its HTTP library, and ValueError
        # A mirror answers with a bare 404, which the client takes for a failure of the connection.
        response = getattr(error.__cause__ or error, "response", None)
        if getattr(response, "status_code", None) == HTTPStatus.NOT_FOUND and _on_disk(model, "config.json"):
            return
        cause = str(error).partition("\n")[0][:_MAX_CAUSE_CHARS]
        raise CommitwrightError(f"the model '{model}' is not a folder and cannot be downloaded: {cause}") from error


def pretrained(kind: Any, model: str, **options: Any) -> Any:
    """Calls `from_pretrained` of a class of transformers, which would otherwise ask the hub at every start."""
    source = str(Path(model).expanduser())
    try:
        try:
            return _usable(kind.from_pretrained(source, local_files_only=True, **options))
        except (OSError, ValueError):
            if "Tokenizer" not in kind.__name__:
                announce_download(model)
            return _usable(kind.from_pretrained(source, **options))
    except (OSError, ValueError) as error:
        raise CommitwrightError(f"cannot load '{model}': {str(error).splitlines()[0]}") from error


def _usable(loaded: Any) -> Any:
    """From a model's configuration alone, transformers makes a tokenizer that reads every word as unknown."""
    if hasattr(loaded, "get_vocab") and not any(map(str.isalnum, loaded.get_vocab())):
        raise ValueError("its tokenizer has no vocabulary")
    return loaded
