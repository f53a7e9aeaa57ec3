"""What sampling needs of a neural network."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Step(Protocol):
    def __call__(self, parents: Sequence[int], tokens: Sequence[int]) -> Floats:
        """Appends each token to the sequence in its parent row of the last logits, and returns the next logits."""


class Network(Protocol):
    def prefill(self, prompt: Sequence[int]) -> tuple[Floats, Step]:
        """Processes the prompt. Returns one row of logits for the next token, and the function that decodes further."""
