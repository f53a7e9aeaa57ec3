"""Language models behind one interface."""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from commitwright.errors import CommitwrightError

if TYPE_CHECKING:
    from commitwright.writers.base import Rendering, Writer

DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def is_local(model: str) -> bool:
    return model.partition(":")[0] == "local"


def renderings_of(model: str) -> tuple["Rendering", ...]:
    """A local model, or one whose name gives a size under a billion, continues a pattern better than it obeys."""
    small = re.search(r"(?<![a-z\d.])(?:\d{2,3}m|0\.\d+b)(?![a-z\d])", model, re.I) and not model.startswith("openai:")
    return ("completion", "chat") if small or is_local(model) else ("chat",)


def local_name(model: str) -> str:
    """The hub id or folder in a local model's name."""
    return model.partition(":")[2] or DEFAULT_LOCAL_MODEL


def open_writer(
    model: str,
    base_url: str | None,
    api_key: str | None,
    *,
    deadline: float = 60,
    memory: Path | None = None,
    lasting: bool = True,
    exact: bool = False,
) -> "Writer":
    """Reads a model's name. Nothing is loaded or sent yet.

    A writer that is not `lasting` is chosen to start fast. An `exact` one fails rather than drop a sampling setting.
    """
    if is_local(model):
        from commitwright.writers.local import LocalWriter

        return LocalWriter(local_name(model), lasting)

    from commitwright.writers.endpoint import OPENAI_URL, EndpointWriter

    if model.startswith("openai:"):
        if not api_key:
            raise CommitwrightError(f"the model '{model}' needs a key in OPENAI_API_KEY")
        model, base_url = model.removeprefix("openai:"), OPENAI_URL
    if not base_url:
        raise CommitwrightError(
            f"the model '{model}' has no endpoint, so nothing was sent: set OPENAI_BASE_URL for your own server,"
            f" or name it openai:{model} for OpenAI or local:{model} for Hugging Face"
        )
    return EndpointWriter(model, base_url, api_key, deadline, memory, sdk=lasting, exact=exact)
