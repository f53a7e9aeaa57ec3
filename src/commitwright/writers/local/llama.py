"""The Llama architecture on NumPy.

Importing torch and transformers takes longer than writing a message, and they, like CTranslate2, copy the prompt's keys
and values for each sample. Here all samples attend to one copy.
"""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 (teaches NumPy the bfloat16 that most weights are stored in)
import numpy as np
from safetensors import SafetensorError, safe_open

from commitwright.errors import CommitwrightError
from commitwright.writers.local.network import Floats, Step

_QUERIES_A_BLOCK = 128


def supports(config: Mapping[str, Any]) -> bool:
    unusual = ("rope_scaling", "attention_bias", "mlp_bias", "quantization_config")
    return (
        config.get("model_type") == "llama"
        and config.get("hidden_act") == "silu"
        and config.get("rope_parameters", {}).get("rope_type", "default") == "default"
        and not any(map(config.get, unusual))
    )


class Llama:
    """Activations are stored with one column for each token, which BLAS multiplies fastest when there are few."""

    def __init__(self, weights: Path, config: Mapping[str, Any]) -> None:
        self._weights = _load(weights)
        self._layers, self._epsilon = config["num_hidden_layers"], config["rms_norm_eps"]
        self._groups = config.get("num_key_value_heads") or config["num_attention_heads"]
        self._width = config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]
        base = config.get("rope_parameters", config).get("rope_theta", 10_000)
        self._speeds = float(base) ** -(np.arange(0, self._width, 2) / self._width)
        self._embedding = self._weights["model.embed_tokens.weight"]
        self._read_once = lru_cache(maxsize=1)(self._read)

    def _read(self, prompt: tuple[int, ...]) -> tuple[Floats, list[tuple[Floats, Floats]]]:
        state, turn = self._embedding[list(prompt)].T.copy(), self._turn(np.arange(len(prompt)))
        shared = []
        for layer in range(self._layers):
            queries, keys, values = self._project(layer, state, turn)
            shared.append((keys, values))
            if layer == self._layers - 1:  # no later layer reads the other tokens
                state, queries = state[:, -1:], queries[..., -1:]
            state = self._finish(layer, state, _attend_causally(queries, keys, values))
        return self._logits(state), shared

    def read(self, prompt: Sequence[int]) -> tuple[Floats, Step]:
        first, shared = self._read_once(tuple(prompt))
        # For each layer, the keys and the values that each row has added: (2, row, group, token, width).
        own = [np.empty((2, 1, self._groups, 0, self._width), np.float32)] * self._layers

        def step(parents: Sequence[int], tokens: Sequence[int]) -> Floats:
            state, turn = self._embedding[list(tokens)].T, self._turn(np.array([len(prompt) + own[0].shape[3]]))
            for layer in range(self._layers):
                queries, keys, values = self._project(layer, state, turn)
                added = np.stack([keys, values]).transpose(0, 3, 1, 2)[:, :, :, None]
                own[layer] = np.concatenate([own[layer][:, list(parents)], added], 3)
                state = self._finish(layer, state, _attend_to_both(queries, *shared[layer], own[layer]))
            return self._logits(state)

        return first, step

    def _weight(self, layer: int, name: str) -> Floats:
        return self._weights[f"model.layers.{layer}.{name}.weight"]

    def _normal(self, state: Floats, gain: Floats) -> Floats:
        scaled: Floats = state / np.sqrt(np.einsum("ft,ft->t", state, state) / len(state) + self._epsilon)
        scaled *= gain[:, None]
        return scaled

    def _turn(self, positions: Any) -> tuple[Floats, Floats]:
        angles = np.outer(self._speeds, positions)
        return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

    def _project(self, layer: int, state: Floats, turn: tuple[Floats, Floats]) -> tuple[Floats, Floats, Floats]:
        """Queries as (group, head, width, token); keys and values as (group, width, token)."""
        normal, shape = self._normal(state, self._weight(layer, "input_layernorm")), (self._width, state.shape[1])
        queries, keys, values = (self._weight(layer, f"self_attn.{part}_proj") @ normal for part in "qkv")
        return (
            _rotate(queries.reshape(self._groups, -1, *shape), *turn) * self._width**-0.5,
            _rotate(keys.reshape(self._groups, *shape), *turn),
            values.reshape(self._groups, *shape),
        )

    def _finish(self, layer: int, state: Floats, attended: Floats) -> Floats:
        state = state + self._weight(layer, "self_attn.o_proj") @ attended.reshape(-1, state.shape[1])
        normal = self._normal(state, self._weight(layer, "post_attention_layernorm"))
        gate, hidden = (self._weight(layer, f"mlp.{part}_proj") @ normal for part in ("gate", "up"))
        gate *= 0.5  # SiLU(x) = x/2 (1 + tanh x/2), which cannot overflow
        hidden *= gate
        hidden += hidden * np.tanh(gate, out=gate)
        state += self._weight(layer, "mlp.down_proj") @ hidden
        return state

    def _logits(self, state: Floats) -> Floats:
        head = self._weights.get("lm_head.weight", self._embedding)
        return np.ascontiguousarray((head @ self._normal(state, self._weights["model.norm.weight"])).T)


def _load(path: Path) -> dict[str, Floats]:
    try:
        with safe_open(path, "numpy") as file, ThreadPoolExecutor(4) as pool:
            names = file.keys()
            return dict(zip(names, pool.map(_widen, map(file.get_tensor, names)), strict=True))
    except SafetensorError as error:
        raise CommitwrightError(f"{path} is damaged ({error}): delete it, then download or tune it again") from None


def _widen(stored: Any) -> Floats:
    return np.asarray(stored, np.float32)


def _rotate(vectors: Floats, cosine: Floats, sine: Floats) -> Floats:
    first, second = vectors[..., : len(sine), :], vectors[..., len(sine) :, :]
    return np.concatenate([first * cosine - second * sine, second * cosine + first * sine], -2)


def _softmax(scores: Floats) -> Floats:
    scores -= scores.max(-1, keepdims=True)
    np.exp(np.maximum(scores, -60, out=scores), out=scores)  # smaller weights would be subnormal, which is slow
    scores /= scores.sum(-1, keepdims=True)
    return scores


def _attend_causally(queries: Floats, keys: Floats, values: Floats) -> Floats:
    """The queries are those of the last tokens. Blocks keep memory linear, and skip most of what is masked."""
    attended, skipped = np.empty_like(queries), keys.shape[-1] - queries.shape[-1]
    for start in range(0, queries.shape[-1], _QUERIES_A_BLOCK):
        block = queries[..., start : start + _QUERIES_A_BLOCK]
        size = block.shape[-1]
        end = skipped + start + size
        scores = block.swapaxes(-1, -2) @ keys[:, None, :, :end]
        scores[..., -size:] += np.triu(np.full((size, size), -np.inf, np.float32), 1)
        attended[..., start : start + size] = values[:, None, :, :end] @ _softmax(scores).swapaxes(-1, -2)
    return attended


def _attend_to_both(queries: Floats, keys: Floats, values: Floats, own: Floats) -> Floats:
    """Each row attends to the shared prompt and to its own tokens."""
    groups, heads, width, rows = queries.shape
    by_row, size = queries.transpose(0, 3, 1, 2).reshape(groups, rows, heads, width), keys.shape[-1]
    own_keys, own_values = own.swapaxes(1, 2)
    on_prompt = (by_row.reshape(groups, -1, width) @ keys).reshape(groups, rows, heads, size)
    weights = _softmax(np.concatenate([on_prompt, by_row @ own_keys.swapaxes(-1, -2)], -1))
    from_prompt = weights[..., :size].reshape(groups, -1, size) @ values.swapaxes(-1, -2)
    attended: Floats = from_prompt.reshape(by_row.shape) + weights[..., size:] @ own_values
    return attended.transpose(0, 2, 3, 1)
