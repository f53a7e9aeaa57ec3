"""Language models behind one interface. The prefix of a model's name, as in `openai:NAME`, selects the back end."""

import re
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from commitwright.models.providers import PROVIDERS
from commitwright.patterns import lazy_regex

if TYPE_CHECKING:
    from commitwright.models.base import Backend, PromptFormat

DEFAULT_LOCAL_MODEL = "HuggingFaceTB/SmolLM3-3B"
"""The smallest whose messages are graded clearly above the draft."""
TINY_LOCAL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
"""Small enough to be tuned on a processor."""

BACKENDS = {
    "": "endpoint",
    "local": "local",
    "batch": "batch_only",
    "command": "command",
    **dict.fromkeys(PROVIDERS, "endpoint"),
}
"""For each prefix, a module of this package that has `create(prefix, name, options)`. It is imported on first use."""

_SIZE_UNDER_A_BILLION = lazy_regex(r"(?<![a-z\d.])(?:\d{2,3}m|0\.\d+b)(?![a-z\d])", re.I)
_OLLAMA_TAG = r"(?i)(?:(?:latest|instruct|text|chat|base|cloud)\b|[vqe]?\d|b?fp?16)[\w.-]*"


class BackendOptions(NamedTuple):
    """The arguments of `open_backend`. Each back end reads those that apply to it."""

    base_url: str | None = None
    api_key: str | None = None
    deadline: float = 60
    memory: Path | None = None
    long_running: bool = True
    exact: bool = False
    urls: Mapping[str, str] = {}
    headers: Mapping[str, Mapping[str, str]] = {}
    reasoning_effort: str | None = None


def open_backend(
    model: str,
    base_url: str | None,
    api_key: str | None,
    *,
    deadline: float = 60,
    memory: Path | None = None,
    long_running: bool = True,
    exact: bool = False,
    urls: Mapping[str, str] | None = None,
    headers: Mapping[str, Mapping[str, str]] | None = None,
    reasoning_effort: str | None = None,
) -> "Backend":
    """Creates the back end for a model's name. Nothing is loaded or sent yet.

    `deadline` is the number of seconds for one request with all its retries. `memory` is a folder in which to remember
    the fields that a server rejects. Unless it is `long_running`, a back end prefers a quick start to throughput.
    An `exact` back end fails rather than drop a sampling setting. `urls` are by provider, and `headers` by URL.
    """
    prefix, name = split_name(model)
    options = BackendOptions(
        base_url, api_key, deadline, memory, long_running, exact, urls or {}, headers or {}, reasoning_effort
    )
    backend: Backend = import_module(f"{__name__}.{BACKENDS[prefix]}").create(prefix, name, options)
    return backend


def split_name(model: str) -> tuple[str, str]:
    """The prefix and the rest. Ollama's names, such as `llama3:8b` and `mistral:7b`, have no prefix."""
    prefix, colon, name = model.partition(":")
    if prefix == "local":
        return prefix, name or DEFAULT_LOCAL_MODEL
    provider = PROVIDERS.get(prefix)
    if provider and provider.hosted and provider.url and prefix != "openai" and reads_as_ollama_name(model):
        return "", model
    return (prefix, name) if prefix and colon and prefix in BACKENDS else ("", model)


def reads_as_ollama_name(model: str) -> bool:
    """Whether a tag follows the colon: a size, a version, a quantization or a word such as `latest`."""
    return bool(re.fullmatch(_OLLAMA_TAG, model.partition(":")[2]))


def is_local(model: str) -> bool:
    return split_name(model)[0] == "local"


def local_name(model: str) -> str:
    """The hub id or folder in a local model's name."""
    return model.partition(":")[2] or DEFAULT_LOCAL_MODEL


def formats_of(model: str) -> tuple["PromptFormat", ...]:
    """Completions come first for a small model, which continues a pattern better than it follows instructions.

    A local model is judged by its configuration, which may have to be fetched, though never with the weights.
    One on the user's own server counts as small if its name gives a size under a billion parameters.
    """
    prefix, name = split_name(model)
    if prefix == "local":
        from commitwright.models.local.traits import follows_instructions

        return ("chat", "completion") if follows_instructions(name) else ("completion", "chat")
    is_own_server = not prefix or (prefix in PROVIDERS and not PROVIDERS[prefix].hosted)
    return ("completion", "chat") if is_own_server and _SIZE_UNDER_A_BILLION.search(name) else ("chat",)
