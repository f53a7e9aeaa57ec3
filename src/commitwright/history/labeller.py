"""The linear model of one repository: refitted as its history grows, and never one that has seen the future."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from commitwright.classify import linear
from commitwright.classify.features import Features
from commitwright.conventions.header import Header

MIN_LABELS = 20

_HALF_LIFE = 600
_MODELS_KEPT = 4


def usable_model(folder: Path, window: Sequence[str], convention: str, commits: int) -> Path | None:
    """A model fitted at one of the newest ancestors, when the index held at least half the commits it does now."""
    for path in sorted(folder.glob(f"model_{convention}_*_*_*.sqlite")):
        base, labels, indexed = path.stem.split("_")[2:]
        if base in window[: min(max(int(labels) // 4, 5), 50)] and 2 * int(indexed) >= commits:
            return path
    return None


def fit_model(
    folder: Path,
    base: str,
    convention: str,
    commits: int,
    headers: Mapping[int, Header],
    features: Mapping[int, Features],
) -> Path:
    """`headers` is ordered newest first."""
    samples = [
        linear.Sample(features[row], header.type, header.scope, 0.2 + 1.5 * 0.5 ** (age / _HALF_LIFE))
        for age, (row, header) in enumerate(headers.items())
    ]
    path = folder / f"model_{convention}_{base}_{len(samples)}_{commits}.sqlite"
    # Several are kept, because worktrees and branches take turns.
    for old in sorted(folder.glob("model_*.sqlite"), key=lambda model: model.stat().st_mtime)[: 1 - _MODELS_KEPT]:
        old.unlink(missing_ok=True)
    linear.fit(samples, path)
    return path
