"""What kind of model it is, read from its small files. Nothing here needs the weights."""

import re
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.models.hub import config_of, has_file, read_json
from commitwright.models.local import chat_template

_MIN_PARAMETERS_FOR_INSTRUCTIONS = 900_000_000
"""Models that are sold as "1B" have from just under a billion."""

_BILLIONS_IN_NAME = re.compile(r"(?<![a-z\d.])[1-9]\d*(?:\.\d+)?b(?![a-z\d])", re.I)
_USUAL_MLP_RATIO = 8 / 3


def follows_instructions(model: str) -> bool:
    """The name decides only if the files are out of reach, as when a prompt is shown without a network."""
    try:
        return (
            parameter_count(read_json(config_of(model))) >= _MIN_PARAMETERS_FOR_INSTRUCTIONS
            and not has_file(model, "commitwright.json")  # tuned on completions
            and chat_template.source_of(model) is not None
        )
    except (CommitwrightError, ImportError):
        return bool(_BILLIONS_IN_NAME.search(model))


def parameter_count(config: dict[str, Any]) -> int:
    """An estimate from the shapes of a decoder. Unlike the size of the files, it holds for quantised weights too."""
    config = config.get("text_config") or config

    def size(*names: str) -> int:
        return next((config[name] for name in names if isinstance(config.get(name), int)), 0)

    width, heads = size("hidden_size", "n_embd", "d_model"), size("num_attention_heads") or 1
    attention = 2 * width * width * (1 + (size("num_key_value_heads") or heads) / heads)
    mlp = 3 * width * (size("moe_intermediate_size", "intermediate_size") or _USUAL_MLP_RATIO * width)
    experts = size("num_local_experts", "num_experts", "n_routed_experts") or 1
    layers = size("num_hidden_layers", "n_layer", "n_layers")
    return int(layers * (attention + experts * mlp) + size("vocab_size") * width)
