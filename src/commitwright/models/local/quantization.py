"""A copy of a model's weights in the user's cache, with 8 bits for each number of a matrix."""

import os
import sys
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.folders import user_cache
from commitwright.models.hub import format_size, revision_of, weights_of
from commitwright.store import fingerprint

ZERO_POINT = 128
_LARGEST_STEP = 127
_ROWS_AT_ONCE = 64
"""So few that they stay in the processor's cache."""

_COMPLETE = "complete"


class Matrix(NamedTuple):
    """Its numbers are `(codes - ZERO_POINT) * scales`, with one scale for each row."""

    codes: NDArray[np.uint8]
    scales: NDArray[np.float32]


class QuantizedWeights:
    """Each tensor is a file, so that an interrupted conversion goes on where it stopped."""

    def __init__(self, model: str) -> None:
        self._model = model
        self._folder = user_cache() / "models" / f"{Path(model).name}-{_version_of(model)[:16]}-int8"

    @property
    def is_complete(self) -> bool:
        return (self._folder / _COMPLETE).exists()

    def convert(self, sources: list[Path]) -> None:
        size = format_size(sum(path.stat().st_size for path in sources) / 2)
        notice = f"commitwright: converting {self._model} to 8 bits, once: about {size} in {self._folder}"
        print(notice, file=sys.stderr, flush=True)
        try:
            for path in sources:
                self._convert_file(path)
            disk.write(self._folder / _COMPLETE, "")
        except OSError as error:
            raise CommitwrightError(f"cannot convert {self._model} into {self._folder}: {error}") from None

    def __contains__(self, name: str) -> bool:
        return self._path(name).exists()

    def array(self, name: str) -> NDArray[Any]:
        try:
            return np.asarray(np.load(self._path(name), mmap_mode="c"))
        except (OSError, ValueError, EOFError):
            raise CommitwrightError(f"{self._path(name)} is missing or damaged: delete its folder") from None

    def matrix(self, name: str) -> Matrix:
        return Matrix(self.array(name), self.array(f"{name}.scales"))

    def _convert_file(self, path: Path) -> None:
        import ml_dtypes  # noqa: F401 (teaches NumPy bfloat16)
        from safetensors import SafetensorError, safe_open

        try:
            with safe_open(path, "numpy") as file:
                names = file.keys()
                for name in (name for name in names if name not in self):
                    tensor = file.get_tensor(name)
                    if tensor.ndim == 2:
                        matrix = quantize(tensor)
                        self._save(f"{name}.scales", matrix.scales)
                        self._save(name, matrix.codes)
                    else:
                        self._save(name, tensor.astype(np.float32))
        except SafetensorError as error:
            raise CommitwrightError(f"{path} is damaged ({error}): delete it, then download it again") from None

    def _save(self, name: str, array: NDArray[Any]) -> None:
        with disk.replacing(self._path(name), f".{os.getpid()}") as partial, partial.open("wb") as file:
            np.save(file, array)

    def _path(self, name: str) -> Path:
        return self._folder / f"{quote(name, safe='')}.npy"


def quantize(tensor: NDArray[Any]) -> Matrix:
    matrix = Matrix(np.empty(tensor.shape, np.uint8), np.empty((len(tensor), 1), np.float32))
    for start in range(0, len(tensor), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        block = tensor[rows].astype(np.float32)
        largest = np.abs(block).max(1, keepdims=True)
        matrix.scales[rows] = np.where(largest > 0, largest, 1) / _LARGEST_STEP
        matrix.codes[rows] = np.rint(block / matrix.scales[rows]) + ZERO_POINT
    return matrix


def _version_of(model: str) -> str:
    """A folder's revision is a hash of gigabytes, which is too slow for every start."""
    if not Path(model).expanduser().is_dir():
        return revision_of(model)
    files = [(str(path.resolve()), path.stat().st_size, path.stat().st_mtime_ns) for path in weights_of(model)]
    return fingerprint(files)
