"""RACE's gate, around any T5 checkpoint."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_model, save_model
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
from transformers.modeling_outputs import BaseModelOutput

from commitwright.changes.diff import Change, parse
from commitwright.engine.example import Example
from commitwright.models.hub import pretrained
from commitwright.papers.race.spans import MARKS, spans

_GATE = "gate.safetensors"
_MESSAGE_TOKENS = 40
_NO_REPEAT_NGRAM = 4
_IGNORED_LABEL = -100
"""Transformers computes no loss for a token with this label."""


class EncoderTexts(NamedTuple):
    diff: str
    retrieved_diff: str
    retrieved_message: str


def texts_of(change: Change, example: Example | None) -> EncoderTexts:
    return EncoderTexts(
        spans(change), spans(parse(example.diff)) if example else "", example.message if example else ""
    )


class Race(torch.nn.Module):
    def __init__(self, model: str, **tokenizer_options: int) -> None:
        super().__init__()
        self.tokenizer = pretrained(AutoTokenizer, model, **tokenizer_options)
        self.t5 = pretrained(AutoModelForSeq2SeqLM, model, dtype=torch.float32)
        self.tokenizer.add_tokens(list(MARKS))
        if len(self.tokenizer) > self.t5.config.vocab_size:
            self.t5.resize_token_embeddings(len(self.tokenizer))
        self.gate = torch.nn.Linear(2 * self.t5.config.d_model, 1)
        torch.nn.init.constant_(self.gate.bias, -math.log(2))  # the diff starts with two thirds of the weight

    @classmethod
    def load(cls, folder: Path) -> "Race":
        race = cls(str(folder))
        load_model(race.gate, folder / _GATE)
        return race.to("cuda" if torch.cuda.is_available() else "cpu").eval()

    def save(self, folder: Path) -> None:
        self.t5.save_pretrained(folder)
        self.tokenizer.save_pretrained(folder)
        save_model(self.gate, str(folder / _GATE))

    def forward(self, batch: Sequence[EncoderTexts], messages: Sequence[str]) -> Any:
        """Returns the loss of the real messages."""
        targets = self._tokens(messages, max_length=_MESSAGE_TOKENS)
        return self.t5(
            **self._memory(batch), labels=targets.input_ids.masked_fill(targets.attention_mask == 0, _IGNORED_LABEL)
        ).loss

    @torch.inference_mode()
    def write(self, texts: EncoderTexts) -> str:
        tokens = self.t5.generate(
            **self._memory([texts]), max_new_tokens=_MESSAGE_TOKENS, no_repeat_ngram_size=_NO_REPEAT_NGRAM
        )
        return str(self.tokenizer.decode(tokens[0], skip_special_tokens=True)).strip()

    def _tokens(self, texts: Sequence[str], **limit: int) -> Any:
        return self.tokenizer(list(texts), padding=True, truncation=True, return_tensors="pt", **limit).to(
            self.t5.device
        )

    def _memory(self, batch: Sequence[EncoderTexts]) -> dict[str, Any]:
        """What the decoder attends to: the diff's states times 1 - g, then the retrieved message's times g."""
        tokens = [self._tokens(texts) for texts in zip(*batch, strict=True)]
        masks = [part.attention_mask for part in tokens]
        states = [self.t5.encoder(part.input_ids, part.attention_mask).last_hidden_state for part in tokens]
        means = [(states[side] * masks[side][..., None]).sum(1) / masks[side].sum(1, keepdim=True) for side in (0, 1)]
        share = torch.sigmoid(self.gate(torch.cat(means, -1)))[:, None]
        memory = torch.cat([(1 - share) * states[0], share * states[2]], 1)
        return {"encoder_outputs": BaseModelOutput(memory), "attention_mask": torch.cat([masks[0], masks[2]], 1)}
