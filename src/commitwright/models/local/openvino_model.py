"""Llama and its close relatives on OpenVINO, which multiplies in 8 bits on a processor.

The graph is built here because OpenVINO's exporter, optimum-intel, holds transformers to old versions, and needs the
whole model in memory.
"""

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from commitwright.models.local.architecture import head_dim_of, inverse_frequencies
from commitwright.models.local.network import Floats, Step
from commitwright.models.local.quantization import ZERO_POINT, QuantizedWeights

# Importing OpenVINO's model converter sends usage statistics to Intel. OpenVINO does without it if it is missing.
sys.modules.setdefault("openvino.tools.ovc", None)  # type: ignore[arg-type]

import openvino as ov  # noqa: E402
import openvino.opset13 as op  # noqa: E402
from openvino.op.util import Variable, VariableInfo  # noqa: E402

_SETTINGS = {
    "INFERENCE_PRECISION_HINT": "f32",  # with bf16, OpenVINO would not multiply in 8 bits
    "DYNAMIC_QUANTIZATION_GROUP_SIZE": 128,  # activations that share a scale, so that an outlier spoils only these
    "KV_CACHE_PRECISION": "f16",
    "ENABLE_CPU_PINNING": False,
}
_EMBEDDING = "model.embed_tokens.weight"
_PROMPT_BLOCK_SIZE = 256

Node = Any


class OpenVinoModel:
    def __init__(self, weights: QuantizedWeights, config: Mapping[str, Any]) -> None:
        self._embedding, self._frequencies = weights.matrix(_EMBEDDING), inverse_frequencies(config)
        self._graph = _Graph(weights, config)
        threads = os.environ.get("OMP_NUM_THREADS", "")  # which torch and NumPy obey, but OpenVINO does not
        settings = _SETTINGS | ({"INFERENCE_NUM_THREADS": int(threads)} if threads.isdecimal() else {})
        self._compiled = ov.Core().compile_model(self._graph.model(), "CPU", settings)

    def prefill(self, prompt: Sequence[int]) -> tuple[Floats, Step]:
        request, length = self._compiled.create_infer_request(), 0

        def run(parents: Sequence[int], tokens: Any) -> Floats:
            nonlocal length
            positions = np.arange(length, length + tokens.shape[1])
            length += len(positions)
            angles = np.tile(np.outer(positions, self._frequencies), 2)
            state = (self._embedding.codes[tokens].astype(np.float32) - ZERO_POINT) * self._embedding.scales[tokens]
            mask = np.where(np.arange(length) > positions[:, None], -np.inf, 0)
            tables = (table[None, None].astype(np.float32) for table in (np.cos(angles), np.sin(angles), mask))
            logits: Floats = request.infer([state, np.array(parents, np.int32), *tables])[0][:, -1]
            return logits

        # In blocks, attention skips most of what is masked, and memory stays linear.
        for start in range(0, len(prompt), _PROMPT_BLOCK_SIZE):
            first = run([0], np.array([prompt[start : start + _PROMPT_BLOCK_SIZE]]))
        return first, lambda parents, tokens: run(parents, np.array(tokens)[:, None])


class _Graph:
    """The keys and values of earlier tokens are the graph's state, in the form that OpenVINO fuses with attention."""

    def __init__(self, weights: QuantizedWeights, config: Mapping[str, Any]) -> None:
        self._weights, self._config, self._head_dim = weights, config, head_dim_of(config)
        self._heads = config["num_attention_heads"]
        self._kv_heads = config.get("num_key_value_heads") or self._heads
        self._state = op.parameter([-1, -1, config["hidden_size"]], np.float32)
        self._parents = op.parameter([-1], np.int32)
        self._cos, self._sin = (op.parameter([1, 1, -1, self._head_dim], np.float32) for _ in range(2))
        self._mask = op.parameter([1, 1, -1, -1], np.float32)
        self._rows = op.gather(op.shape_of(self._state), [0], 0)
        self._assignments: list[Node] = []

    def model(self) -> Any:
        state, layers = self._state, self._config["num_hidden_layers"]
        uses_rope = self._config.get("no_rope_layers") or [True] * layers  # despite its name, 0 means none
        for layer in range(layers):
            name = f"model.layers.{layer}"
            normed = self._rms_norm(state, f"{name}.input_layernorm")
            state = state + self._attention(normed, f"{name}.self_attn", uses_rope[layer])
            if layer == layers - 1:  # no later layer reads the other tokens
                state = op.slice(state, [-1], [np.iinfo(np.int32).max], [1], [1])
            normed = self._rms_norm(state, f"{name}.post_attention_layernorm")
            gate, hidden = (self._linear(normed, f"{name}.mlp.{part}_proj") for part in ("gate", "up"))
            state = state + self._linear(op.swish(gate) * hidden, f"{name}.mlp.down_proj")
        head = "lm_head" if "lm_head.weight" in self._weights else "model.embed_tokens"
        logits = self._linear(self._rms_norm(state, "model.norm"), head)
        inputs = [self._state, self._parents, self._cos, self._sin, self._mask]
        return ov.Model([op.result(logits)], self._assignments, inputs)

    def _attention(self, state: Node, name: str, uses_rope: bool) -> Node:
        def heads_of(part: str, count: int) -> Node:
            vectors = op.reshape(self._linear(state, f"{name}.{part}_proj"), [0, 0, count, self._head_dim], True)
            if f"{name}.{part}_norm.weight" in self._weights:
                vectors = self._rms_norm(vectors, f"{name}.{part}_norm")
            vectors = op.transpose(vectors, [0, 2, 1, 3])
            return self._rope(vectors) if uses_rope and part != "v" else vectors

        keys, values = (self._with_earlier(heads_of(part, self._kv_heads), f"{name}.{part}") for part in "kv")
        attended = op.scaled_dot_product_attention(heads_of("q", self._heads), keys, values, self._mask)
        joined = op.reshape(op.transpose(attended, [0, 2, 1, 3]), [0, 0, self._heads * self._head_dim], True)
        return self._linear(joined, f"{name}.o_proj")

    def _with_earlier(self, added: Node, name: str) -> Node:
        """The keys or the values of all tokens so far, repeated for each query head."""
        info = VariableInfo()
        info.variable_id, info.data_type = name, ov.Type.f32
        info.data_shape = ov.PartialShape([-1, self._kv_heads, -1, self._head_dim])
        variable = Variable(info)
        no_tokens = op.concat([self._rows, op.constant(np.array([self._kv_heads, 0, self._head_dim]))], 0)
        earlier = op.read_value(op.broadcast(op.constant(np.float32(0)), no_tokens), variable)
        vectors = op.concat([op.gather(earlier, self._parents, 0), added], 2)
        self._assignments.append(op.assign(vectors, variable))
        if self._kv_heads == self._heads:
            return vectors
        repeats = [1, 1, self._heads // self._kv_heads, 1, 1]
        repeated = op.broadcast(op.unsqueeze(vectors, 2), repeats, broadcast_spec="BIDIRECTIONAL")
        return op.reshape(repeated, [0, self._heads, -1, self._head_dim], True)

    def _rope(self, vectors: Node) -> Node:
        half = self._head_dim // 2
        first = op.slice(vectors, [0], [half], [1], [3])
        second = op.slice(vectors, [half], [np.iinfo(np.int32).max], [1], [3])
        return vectors * self._cos + op.concat([op.multiply(second, np.float32(-1)), first], -1) * self._sin

    def _rms_norm(self, state: Node, name: str) -> Node:
        variance = op.reduce_mean(op.power(state, np.float32(2)), [-1], True)
        scale = op.power(op.sqrt(op.add(variance, np.float32(self._config["rms_norm_eps"]))), np.float32(-1))
        return op.constant(self._weights.array(f"{name}.weight")) * (state * scale)

    def _linear(self, state: Node, name: str) -> Node:
        codes, scales = self._weights.matrix(f"{name}.weight")
        zero = op.convert(op.constant(np.full(scales.shape, ZERO_POINT, np.uint8)), "f32")
        weight = (op.convert(op.constant(codes, shared_memory=True), "f32") - zero) * op.constant(scales)
        product = op.matmul(state, weight, False, True)
        has_bias = f"{name}.bias" in self._weights
        return product + op.constant(self._weights.array(f"{name}.bias")) if has_bias else product
