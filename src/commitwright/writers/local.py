"""A causal language model run in this process by transformers."""

from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.hub import revision_of
from commitwright.store import fingerprint
from commitwright.writers.base import PromptTooLong, Rendering, Reply, Request
from commitwright.writers.cleaning import clean


class LocalWriter:
    renderings: tuple[Rendering, ...] = ("completion", "chat")
    concurrency = 1  # one request already keeps every core busy

    def __init__(self, model: str) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise CommitwrightError("a local model needs the `local` extra: in a clone, run pip install '.[local]'")
        self._name = model

    @cached_property
    def identity(self) -> str:
        return f"{self._name} at {revision_of(self._name)}"

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        revision_of(self._name)  # names the cause if there is no such model

        import torch
        from transformers import AutoModelForCausalLM, AutoTokenizer

        source, cuda = str(Path(self._name).expanduser()), torch.cuda.is_available()
        try:
            # Most processors have no fast half precision, and emulate it a hundred times slower.
            model = AutoModelForCausalLM.from_pretrained(source, dtype="auto" if cuda else torch.float32)
            return model.to("cuda" if cuda else "cpu"), AutoTokenizer.from_pretrained(source)
        except (OSError, ValueError) as error:
            raise CommitwrightError(f"cannot load '{self._name}': {str(error).splitlines()[0]}") from error

    def probe(self) -> str:
        return f"{self.identity} runs on this machine"

    def write(self, request: Request) -> Reply:
        model, tokenizer = self._loaded

        import torch

        text, templated = request.prompt, request.rendering == "chat" and tokenizer.chat_template
        if templated:
            turns = [{"role": "user", "content": text}]
            text = tokenizer.apply_chat_template(turns, add_generation_prompt=True, tokenize=False)
        inputs = tokenizer(text, add_special_tokens=not templated, return_tensors="pt").to(model.device)
        size = inputs["input_ids"].shape[1]
        if size + request.max_tokens > getattr(model.config, "max_position_embeddings", float("inf")):
            raise PromptTooLong(f"the prompt does not fit the context of {self._name}")

        def written(tokens: Any) -> str:
            return str(tokenizer.decode(tokens[0, size:], skip_special_tokens=True))

        def line_is_done(tokens: Any, *_: Any) -> Any:
            whole_lines = written(tokens).rpartition("\n")[0]
            done = whole_lines.strip() if request.rendering == "completion" else clean(whole_lines)
            return torch.tensor([request.one_line and bool(done)], device=tokens.device)

        torch.manual_seed(int(fingerprint(request.prompt, request.sample)[:8], 16))
        sampling = {"temperature": request.temperature} if request.temperature else {}
        tokens = model.generate(
            **inputs,
            **sampling,
            do_sample=bool(sampling),
            max_new_tokens=request.max_tokens,
            stopping_criteria=[line_is_done],
            pad_token_id=tokenizer.eos_token_id,
        )
        count = tokens.shape[1] - size
        ended = count < request.max_tokens or tokens[0, -1] == tokenizer.eos_token_id or line_is_done(tokens).item()
        return Reply(written(tokens), cut_off=not ended, prompt_tokens=size, completion_tokens=count)
