"""The Llama architecture on NumPy.

It is for tiny models. Importing torch and transformers takes longer than writing a message, and they copy the
prompt's keys and values for each sample. Here all samples attend to one copy.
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
from commitwright.models.local.architecture import head_dim_of, inverse_frequencies
from commitwright.models.local.network import Floats, Step

_QUERY_BLOCK_SIZE = 128
_LOADING_THREADS = 4
_MIN_EXPONENT = -60  # smaller attention weights would be subnormal, which is slow


def supports(config: Mapping[str, Any]) -> bool:
    unsupported = ("rope_scaling", "attention_bias", "mlp_bias", "quantization_config")
    return (
        config.get("model_type") == "llama"
        and config.get("hidden_act") == "silu"
        and config.get("rope_parameters", {}).get("rope_type", "default") == "default"
        and not any(map(config.get, unsupported))
    )


class Llama:
    """Activations are stored with one column for each token, which BLAS multiplies fastest when there are few."""

    def __init__(self, weights: Path, config: Mapping[str, Any]) -> None:
        self._weights = _load(weights)
        self._layer_count, self._epsilon = config["num_hidden_layers"], config["rms_norm_eps"]
        self._kv_heads = config.get("num_key_value_heads") or config["num_attention_heads"]
        self._head_dim, self._inv_freq = head_dim_of(config), inverse_frequencies(config)
        self._embedding = self._weights["model.embed_tokens.weight"]
        self._cached_prefill = lru_cache(maxsize=1)(self._prefill)

    def _prefill(self, prompt: tuple[int, ...]) -> tuple[Floats, list[tuple[Floats, Floats]]]:
        state, rope = self._embedding[list(prompt)].T.copy(), self._rope_cos_sin(np.arange(len(prompt)))
        prompt_cache = []
        for layer in range(self._layer_count):
            queries, keys, values = self._project_qkv(layer, state, rope)
            prompt_cache.append((keys, values))
            if layer == self._layer_count - 1:  # no later layer reads the other tokens
                state, queries = state[:, -1:], queries[..., -1:]
            state = self._output_and_mlp(layer, state, _attend_causally(queries, keys, values))
        return self._logits(state), prompt_cache

    def prefill(self, prompt: Sequence[int]) -> tuple[Floats, Step]:
        first, prompt_cache = self._cached_prefill(tuple(prompt))
        # For each layer, the keys and the values that each row has added: (2, row, kv_head, token, head_dim).
        generated = [np.empty((2, 1, self._kv_heads, 0, self._head_dim), np.float32)] * self._layer_count

        def step(parents: Sequence[int], tokens: Sequence[int]) -> Floats:
            state, rope = (
                self._embedding[list(tokens)].T,
                self._rope_cos_sin(np.array([len(prompt) + generated[0].shape[3]])),
            )
            for layer in range(self._layer_count):
                queries, keys, values = self._project_qkv(layer, state, rope)
                added = np.stack([keys, values]).transpose(0, 3, 1, 2)[:, :, :, None]
                generated[layer] = np.concatenate([generated[layer][:, list(parents)], added], 3)
                state = self._output_and_mlp(
                    layer, state, _attend_to_prompt_and_generated(queries, *prompt_cache[layer], generated[layer])
                )
            return self._logits(state)

        return first, step

    def _weight(self, layer: int, name: str) -> Floats:
        return self._weights[f"model.layers.{layer}.{name}.weight"]

    def _rms_norm(self, state: Floats, weight: Floats) -> Floats:
        scaled: Floats = state / np.sqrt(np.einsum("ft,ft->t", state, state) / len(state) + self._epsilon)
        scaled *= weight[:, None]
        return scaled

    def _rope_cos_sin(self, positions: Any) -> tuple[Floats, Floats]:
        angles = np.outer(self._inv_freq, positions)
        return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)

    def _project_qkv(self, layer: int, state: Floats, rope: tuple[Floats, Floats]) -> tuple[Floats, Floats, Floats]:
        """Queries as (kv_head, query head, head_dim, token); keys and values as (kv_head, head_dim, token)."""
        normed, shape = self._rms_norm(state, self._weight(layer, "input_layernorm")), (self._head_dim, state.shape[1])
        queries, keys, values = (self._weight(layer, f"self_attn.{part}_proj") @ normed for part in "qkv")
        return (
            apply_rope(queries.reshape(self._kv_heads, -1, *shape), *rope) * self._head_dim**-0.5,
            apply_rope(keys.reshape(self._kv_heads, *shape), *rope),
            values.reshape(self._kv_heads, *shape),
        )

    def _output_and_mlp(self, layer: int, state: Floats, attended: Floats) -> Floats:
        state = state + self._weight(layer, "self_attn.o_proj") @ attended.reshape(-1, state.shape[1])
        normed = self._rms_norm(state, self._weight(layer, "post_attention_layernorm"))
        gate, hidden = (self._weight(layer, f"mlp.{part}_proj") @ normed for part in ("gate", "up"))
        gate *= 0.5  # SiLU(x) = x/2 (1 + tanh x/2), which cannot overflow
        hidden *= gate
        hidden += hidden * np.tanh(gate, out=gate)
        state += self._weight(layer, "mlp.down_proj") @ hidden
        return state

    def _logits(self, state: Floats) -> Floats:
        head = self._weights.get("lm_head.weight", self._embedding)
        return np.ascontiguousarray((head @ self._rms_norm(state, self._weights["model.norm.weight"])).T)


def _load(path: Path) -> dict[str, Floats]:
    try:
        with safe_open(path, "numpy") as file, ThreadPoolExecutor(_LOADING_THREADS) as pool:
            names = file.keys()
            return dict(zip(names, pool.map(_to_float32, map(file.get_tensor, names)), strict=True))
    except SafetensorError as error:
        raise CommitwrightError(f"{path} is damaged ({error}): delete it, then download or tune it again") from None


def _to_float32(stored: Any) -> Floats:
    return np.asarray(stored, np.float32)


def apply_rope(vectors: Floats, cos: Floats, sin: Floats) -> Floats:
    first, second = vectors[..., : len(sin), :], vectors[..., len(sin) :, :]
    return np.concatenate([first * cos - second * sin, second * cos + first * sin], -2)


def _softmax(scores: Floats) -> Floats:
    scores -= scores.max(-1, keepdims=True)
    np.exp(np.maximum(scores, _MIN_EXPONENT, out=scores), out=scores)
    scores /= scores.sum(-1, keepdims=True)
    return scores


def _attend_causally(queries: Floats, keys: Floats, values: Floats) -> Floats:
    """The queries are those of the last tokens. Blocks keep memory linear, and skip most of what is masked."""
    attended, skipped = np.empty_like(queries), keys.shape[-1] - queries.shape[-1]
    for start in range(0, queries.shape[-1], _QUERY_BLOCK_SIZE):
        block = queries[..., start : start + _QUERY_BLOCK_SIZE]
        size = block.shape[-1]
        end = skipped + start + size
        scores = block.swapaxes(-1, -2) @ keys[:, None, :, :end]
        scores[..., -size:] += np.triu(np.full((size, size), -np.inf, np.float32), 1)
        attended[..., start : start + size] = values[:, None, :, :end] @ _softmax(scores).swapaxes(-1, -2)
    return attended


def _attend_to_prompt_and_generated(queries: Floats, keys: Floats, values: Floats, generated: Floats) -> Floats:
    """Each row attends to the shared prompt and to the tokens that it has generated."""
    kv_heads, heads, head_dim, rows = queries.shape
    by_row, size = queries.transpose(0, 3, 1, 2).reshape(kv_heads, rows, heads, head_dim), keys.shape[-1]
    generated_keys, generated_values = generated.swapaxes(1, 2)
    on_prompt = (by_row.reshape(kv_heads, -1, head_dim) @ keys).reshape(kv_heads, rows, heads, size)
    weights = _softmax(np.concatenate([on_prompt, by_row @ generated_keys.swapaxes(-1, -2)], -1))
    from_prompt = weights[..., :size].reshape(kv_heads, -1, size) @ values.swapaxes(-1, -2)
    attended: Floats = from_prompt.reshape(by_row.shape) + weights[..., size:] @ generated_values
    return attended.transpose(0, 2, 3, 1)
