"""What a check found on one device, and how near the other device has to come."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

SAME_PRECISION = 1e-3
"""Both devices compute in 32 bits, and only the order of their sums differs."""
MIXED_PRECISION = 0.05
"""CUDA trains in 16 bits, so its weights drift from the CPU's. For a loss, in nats a token."""


@dataclass(frozen=True)
class Finding:
    numbers: Sequence[float]
    tolerance: float = SAME_PRECISION
    answers: Sequence[str] = field(default_factory=list)
    """What the model said about the held-back commits."""
    expected: Sequence[str] = field(default_factory=list)
    used_gpu: bool = False

    @property
    def fault(self) -> str:
        if not np.isfinite(self.numbers).all():
            return "some numbers are not finite"
        return f"answered {self.answers}, not {self.expected}" if self.answers != self.expected else ""


def compare(cpu: Finding, cuda: Finding) -> tuple[bool, str]:
    """Whether CUDA passes, and why."""
    if not cuda.used_gpu:
        return False, "it did not use the GPU"
    if cuda.fault:
        return False, cuda.fault
    if len(cpu.numbers) != len(cuda.numbers):
        return False, f"it gave {len(cuda.numbers)} numbers, and the CPU {len(cpu.numbers)}"
    if not cpu.numbers:
        return True, "the answers are right"
    gap = float(np.abs(np.subtract(cpu.numbers, cuda.numbers)).max())
    return gap <= cpu.tolerance, f"it differs by {gap:.2g}, and may by {cpu.tolerance:g}"
