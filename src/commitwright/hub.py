"""Names the exact weights behind a Hugging Face model id or folder."""

import hashlib
from pathlib import Path

from commitwright.errors import CommitwrightError


def revision_of(model: str) -> str:
    """The hub's commit id, or a hash of the folder. A model that is already downloaded needs no network."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        if not (folder / "config.json").is_file():
            raise CommitwrightError(f"the folder {model} is not a model: it has no config.json")
        digest = hashlib.sha256()
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        cached = try_to_load_from_cache(model, "config.json")
        return Path(cached if isinstance(cached, str) else hf_hub_download(model, "config.json")).parent.name
    except Exception as error:  # the hub's client raises its own errors, those of its HTTP library, and ValueError
        cause = str(error).partition("\n")[0][:160]
        raise CommitwrightError(f"the model '{model}' is not a folder and cannot be downloaded: {cause}") from error
