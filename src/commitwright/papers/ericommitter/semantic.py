"""ERICommitter's vector of a diff: an encoder's state at the first token, with each line's sign spelled out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from commitwright.changes.diff import parse
from commitwright.models.hub import pretrained
from commitwright.papers.retrieval import MAX_DIFF_CHARS
from commitwright.papers.retrieval.embedding import Encoder, Vectors

_MARKS = {"+": "[ADD]", "-": "[DEL]", " ": "[KEEP]"}
_MAX_TOKENS = 512


def marked(diff: str) -> str:
    lines = (line for file in parse(diff) for line in file.hunks.split("\n") if line[:1] in _MARKS)
    return " ".join(f"{_MARKS[line[0]]} {line[1:].strip()}" for line in lines)[:MAX_DIFF_CHARS]


class FirstTokenEncoder(Encoder):
    pooling = ("first token",)

    def encode(self, texts: Sequence[str]) -> Vectors:
        import torch

        (model, tokenizer), vectors = _load(self.name), []
        limit = min(_MAX_TOKENS, tokenizer.model_max_length)
        with torch.inference_mode():
            for text in texts:
                tokens = tokenizer(text, truncation=True, max_length=limit, return_tensors="pt").input_ids
                vectors.append(model(tokens.to(model.device)).last_hidden_state[0, 0].cpu())
        return torch.nn.functional.normalize(torch.stack(vectors)).numpy()


@lru_cache(maxsize=1)
def _load(name: str) -> tuple[Any, Any]:
    import torch
    from transformers import AutoModel, AutoTokenizer

    model = pretrained(AutoModel, name, dtype=torch.float32)
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    return model.to("cuda" if torch.cuda.is_available() else "cpu"), pretrained(AutoTokenizer, name)
