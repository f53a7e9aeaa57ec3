"""Runs a model's linear layers through oneDNN, which torch ships but does not choose for 32-bit floats.

Its usual library leaves AVX-512 unused on AMD processors. The results are equal to within rounding.
"""

from functools import partial
from typing import TypeVar

import torch

Model = TypeVar("Model", bound=torch.nn.Module)


def with_onednn(model: Model) -> Model:
    """Changes the model in place. Its weights stay as they are, so it is saved and moved to a GPU as before."""
    if torch.backends.mkldnn.is_available() and torch.backends.cpu.get_cpu_capability() == "AVX512":
        for layer in model.modules():
            if type(layer) is torch.nn.Linear:
                layer.forward = partial(_linear, layer)  # type: ignore[method-assign]
    return model


def _linear(layer: torch.nn.Linear, input: torch.Tensor) -> torch.Tensor:
    if not input.is_cpu or input.dtype != torch.float32:
        return torch.nn.functional.linear(input, layer.weight, layer.bias)
    return torch.nn.functional.linear(input.contiguous().to_mkldnn(), layer.weight, layer.bias).to_dense()
