"""Any causal language model, run by transformers: on a GPU if there is one."""

from collections.abc import Sequence

import torch
from transformers import AutoModelForCausalLM

from commitwright.models.hub import pretrained
from commitwright.models.local.network import Floats, Step


class AnyModel:
    def __init__(self, name: str) -> None:
        cuda = torch.cuda.is_available()
        # Most processors have no fast half precision, and emulate it a hundred times slower.
        model = pretrained(AutoModelForCausalLM, name, dtype="auto" if cuda else torch.float32)
        self._model = model.to("cuda" if cuda else "cpu")

    @torch.inference_mode()
    def prefill(self, prompt: Sequence[int]) -> tuple[Floats, Step]:
        device = self._model.device
        first = self._model(torch.tensor([prompt], device=device), use_cache=True, logits_to_keep=1)
        cache = first.cache

        @torch.inference_mode()
        def step(parents: Sequence[int], tokens: Sequence[int]) -> Floats:
            cache.reorder_cache(torch.tensor(parents, device=device))
            return _last(self._model(torch.tensor(tokens, device=device)[:, None], cache=cache).logits)

        return _last(first.logits), step


def _last(logits: torch.Tensor) -> Floats:
    return logits[:, -1].float().cpu().numpy()
