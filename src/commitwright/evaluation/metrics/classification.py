"""How well predicted labels agree with true ones."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sklearn.metrics import accuracy_score, f1_score


def confusion(truth: Sequence[str], guesses: Sequence[str]) -> dict[str, dict[str, int]]:
    """True label, then predicted label, then count. Mappings, because `dvc metrics diff` ignores lists."""
    matrix: dict[str, dict[str, int]] = {}
    for (label, guess), count in sorted(Counter(zip(truth, guesses, strict=True)).items()):
        matrix.setdefault(label or "none", {})[guess or "none"] = count
    return matrix


def agreement(truth: Sequence[str], guesses: Sequence[str]) -> dict[str, Any]:
    return {
        "n": len(truth),
        "accuracy": round(float(accuracy_score(truth, guesses)), 4),
        "macro_f1": round(float(f1_score(truth, guesses, average="macro", zero_division=0)), 4),
        "confusion": confusion(truth, guesses),
    }
