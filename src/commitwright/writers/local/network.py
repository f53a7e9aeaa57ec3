"""What sampling needs of a neural network."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]


class Step(Protocol):
    def __call__(self, parents: Sequence[int], tokens: Sequence[int]) -> Floats:
        """Extends each of these rows of the last logits by a token, and gives one row of logits for each."""


class Network(Protocol):
    def read(self, prompt: Sequence[int]) -> tuple[Floats, Step]:
        """One row of logits for the token after the prompt, and the way to go on from there."""
