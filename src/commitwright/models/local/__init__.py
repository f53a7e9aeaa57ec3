"""A causal language model run in this process."""

import shutil
import threading
from functools import cached_property
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from commitwright.errors import CommitwrightError
from commitwright.models import BackendOptions, formats_of
from commitwright.models.base import PromptTooLong, Reply, Request
from commitwright.models.hub import (
    config_of,
    file_of,
    has_safetensors,
    is_downloaded,
    pretrained,
    read_json,
    revision_of,
    weights_of,
)
from commitwright.models.local import chat_template
from commitwright.models.replies import clean
from commitwright.store import fingerprint

if TYPE_CHECKING:
    from commitwright.models.local.network import Network

_SEED_HEX_DIGITS = 8


def require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers", "ml_dtypes", "peft"))):
        raise CommitwrightError("a local model needs the `local` extra: in a clone, run pip install '.[local]'")


def create(prefix: str, name: str, options: BackendOptions) -> "LocalBackend":
    return LocalBackend(name, options.long_running)


def is_ready(model: str) -> bool:
    """Whether the model with this hub id or folder can start without a download or a conversion."""
    require_extra()
    if not is_downloaded(model):
        return False
    if not LocalBackend(model, long_running=False).is_quantized:
        return True

    from commitwright.models.local.quantization import QuantizedWeights

    return QuantizedWeights(model).is_complete


class LocalBackend:
    local = True

    def __init__(self, model: str, long_running: bool) -> None:
        """A tiny model uses a GPU only if `long_running`, since starting one takes longer than writing a message."""
        require_extra()
        self._name, self._long_running = model, long_running
        self.formats = formats_of(f"local:{model}")
        self._preparing = threading.Lock()  # the tokenizer has state, and the weights are to be loaded once

    @cached_property
    def identity(self) -> str:
        return f"{self._name} at {revision_of(self._name)}" + (" in 8 bits" if self.is_quantized else "")

    @cached_property
    def is_quantized(self) -> bool:
        """Whether it runs on OpenVINO."""
        from commitwright.models.local.architecture import is_like_llama

        return (
            self.formats[0] == "chat"
            and is_like_llama(self._config)
            and find_spec("openvino") is not None
            and has_safetensors(self._name)
            and not _has_gpu()
        )

    @cached_property
    def runs_on_numpy(self) -> bool:
        """If so, several threads may write at once."""
        from commitwright.models.local.llama import supports

        on_gpu = (self._long_running or self.formats[0] == "chat") and shutil.which("nvidia-smi")
        return not self.is_quantized and supports(self._config) and not on_gpu and len(weights_of(self._name)) == 1

    def probe(self) -> str:
        return f"{self.identity} runs on this machine"

    def write(self, request: Request) -> Reply:
        from commitwright.models.local.sampling import Tokens, continuations, token_limit

        with self._preparing:
            prompt = self.encode(request)
        if len(prompt) + token_limit(request) > self._config.get("max_position_embeddings", float("inf")):
            raise PromptTooLong(f"the prompt does not fit the context of {self._name}")

        def is_done(tokens: Tokens) -> bool:
            whole_lines = self._tokenizer.decode(tokens).rpartition("\n")[0]
            has_line = whole_lines.strip() if request.rendering == "completion" else clean(whole_lines)
            return tokens[-1] in self._stop_tokens or (request.one_line and bool(has_line))

        seed = int(fingerprint(request.prompt, request.sample)[:_SEED_HEX_DIGITS], 16)
        with self._preparing:
            network = self.network
        sequences = continuations(network, prompt, request, seed, is_done)
        sent: dict[str, Any] = {"max_tokens": token_limit(request), "temperature": request.temperature or 0.0}
        sent |= {"top_p": request.top_p} | ({"further_temperatures": list(request.others)} if request.others else {})
        return Reply(
            self._tokenizer.decode(sequences[0]),
            cut_off=not is_done(sequences[0]),
            prompt_tokens=len(prompt),
            completion_tokens=sum(map(len, sequences)),
            others=tuple(self._tokenizer.decode(tokens) for tokens in sequences[1:] if is_done(tokens)),
            model=self.identity,
            sent=sent,
        )

    def encode(self, request: Request) -> list[int]:
        if request.rendering != "chat" or self._around_message is None:
            return list(self._tokenizer.encode(request.prompt).ids)
        before, after = self._around_message
        tokens: list[int] = []
        # A diff that contains a token such as <|im_end|> must not end the user's turn.
        for text, is_plain in ((before, False), (request.prompt, True), (after, False)):
            self._tokenizer.encode_special_tokens = is_plain
            tokens += self._tokenizer.encode(text, add_special_tokens=False).ids
        return tokens

    @cached_property
    def _around_message(self) -> tuple[str, str] | None:
        return chat_template.around_message(self._name)

    @cached_property
    def _config(self) -> dict[str, Any]:
        return read_json(config_of(self._name))

    @cached_property
    def _stop_tokens(self) -> set[int]:
        return {token for token, added in self._tokenizer.get_added_tokens_decoder().items() if added.special}

    @cached_property
    def _tokenizer(self) -> Any:
        from tokenizers import Tokenizer

        if not (path := file_of(self._name, "tokenizer.json")):
            return self._transformers_tokenizer.backend_tokenizer
        try:
            return Tokenizer.from_file(str(path))
        except Exception as error:  # the library raises nothing narrower
            raise CommitwrightError(f"cannot load {path}: {error}") from None

    @cached_property
    def _transformers_tokenizer(self) -> Any:
        from transformers import AutoTokenizer

        return pretrained(AutoTokenizer, self._name)

    @cached_property
    def network(self) -> "Network":
        if self.is_quantized:
            from commitwright.models.local.openvino_model import OpenVinoModel
            from commitwright.models.local.quantization import QuantizedWeights

            quantized = QuantizedWeights(self._name)
            if not quantized.is_complete:
                quantized.convert(weights_of(self._name))
            return OpenVinoModel(quantized, self._config)

        if self.runs_on_numpy:
            from commitwright.models.local.llama import Llama

            return Llama(weights_of(self._name)[0], self._config)

        from commitwright.models.local.any_model import AnyModel

        return AnyModel(self._name)


def _has_gpu() -> bool:
    """torch is slow to import, so it is asked only where there is a driver."""
    return bool(shutil.which("nvidia-smi") and import_module("torch").cuda.is_available())
