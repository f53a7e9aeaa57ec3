"""A causal language model run in this process."""

import json
import shutil
from functools import cached_property
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from commitwright.errors import CommitwrightError
from commitwright.models import BackendOptions, formats_of
from commitwright.models.base import PromptTooLong, Reply, Request
from commitwright.models.hub import config_of, file_of, pretrained, revision_of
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


class LocalBackend:
    formats = formats_of("local")
    local = True

    def __init__(self, model: str, long_running: bool) -> None:
        """Only a `long_running` back end prefers a GPU, since starting one takes longer than writing a message."""
        require_extra()
        self._name, self._long_running = model, long_running

    @cached_property
    def identity(self) -> str:
        return f"{self._name} at {revision_of(self._name)}"

    def probe(self) -> str:
        return f"{self.identity} runs on this machine"

    def write(self, request: Request) -> Reply:
        from commitwright.models.local.sampling import Tokens, continuations, token_limit

        prompt = self._encode(request)
        if len(prompt) + token_limit(request) > self._config.get("max_position_embeddings", float("inf")):
            raise PromptTooLong(f"the prompt does not fit the context of {self._name}")

        def is_done(tokens: Tokens) -> bool:
            whole_lines = self._tokenizer.decode(tokens).rpartition("\n")[0]
            has_line = whole_lines.strip() if request.rendering == "completion" else clean(whole_lines)
            return tokens[-1] in self._stop_tokens or (request.one_line and bool(has_line))

        seed = int(fingerprint(request.prompt, request.sample)[:_SEED_HEX_DIGITS], 16)
        sequences = continuations(self._network, prompt, request, seed, is_done)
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

    def _encode(self, request: Request) -> list[int]:
        text, templated = request.prompt, request.rendering == "chat" and self._transformers_tokenizer.chat_template
        if templated:
            turns = [{"role": "user", "content": text}]
            text = self._transformers_tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
        return list(self._tokenizer.encode(text, add_special_tokens=not templated).ids)

    @cached_property
    def _config(self) -> dict[str, Any]:
        try:
            return dict(json.loads(config_of(self._name).read_bytes()))
        except (ValueError, TypeError):
            raise CommitwrightError(f"cannot load '{self._name}': its config.json is damaged") from None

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
    def _network(self) -> "Network":
        from commitwright.models.local import llama

        on_gpu = self._long_running and shutil.which("nvidia-smi")
        if llama.supports(self._config) and not on_gpu and (weights := file_of(self._name, "model.safetensors")):
            return llama.Llama(weights, self._config)

        from commitwright.models.local.any_model import AnyModel

        return AnyModel(self._name)
