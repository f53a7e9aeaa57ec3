"""The decoders that share Llama's layout, as their config.json describes them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MODEL_TYPES = ("llama", "mistral", "qwen2", "qwen3", "smollm3")
_DEFAULT_ROPE_THETA = 10_000


def is_like_llama(config: Mapping[str, Any]) -> bool:
    return (
        config.get("model_type") in _MODEL_TYPES
        and config.get("hidden_act") == "silu"
        and _rope_type(config) in ("default", "llama3")
        and not (config.get("sliding_window") and config.get("use_sliding_window", True))
        and not config.get("quantization_config")
    )


def head_dim_of(config: Mapping[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def inverse_frequencies(config: Mapping[str, Any]) -> NDArray[np.float64]:
    """The angle by which each pair of a head's dimensions turns from one token to the next."""
    rope, head_dim = _rope(config), head_dim_of(config)
    base = rope.get("rope_theta") or config.get("rope_theta", _DEFAULT_ROPE_THETA)
    frequencies: NDArray[np.float64] = float(base) ** -(np.arange(0, head_dim, 2) / head_dim)
    if _rope_type(config) == "llama3":  # pairs that turn few times within the original context are slowed down
        turns = frequencies * rope["original_max_position_embeddings"] / (2 * np.pi)
        frequencies *= np.interp(turns, (rope["low_freq_factor"], rope["high_freq_factor"]), (1 / rope["factor"], 1))
    return frequencies


def _rope(config: Mapping[str, Any]) -> Mapping[str, Any]:
    return config.get("rope_parameters") or config.get("rope_scaling") or {}


def _rope_type(config: Mapping[str, Any]) -> str:
    return str(_rope(config).get("rope_type") or _rope(config).get("type", "default"))
