"""Text files: read with a limit and a named fault, written whole or not at all."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from commitwright.errors import CommitwrightError

_PAUSES_WHILE_OPEN = (0.01, 0.05, 0.2, 0.5)


def read_text(path: Path, megabytes: int, errors: str = "strict") -> str:
    if not path.is_file():
        raise CommitwrightError(f"there is no file {path}")
    if path.stat().st_size > megabytes << 20:
        raise CommitwrightError(f"{path} is over the limit of {megabytes} MB")
    try:
        return path.read_text(encoding="utf-8-sig", errors=errors)
    except UnicodeDecodeError:
        raise CommitwrightError(f"{path} is not UTF-8 text: save it as UTF-8") from None


def write(path: Path, text: str) -> None:
    with replacing(path) as partial:
        partial.write_text(text, encoding="utf-8", newline="")


@contextmanager
def replacing(path: Path, writer: str = "") -> Iterator[Path]:
    """Gives a file to write, which then takes the other's place in one step, so that a failure leaves the old one.

    Processes that may write the same file at once each give another `writer`.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}{writer}.partial")
    partial.unlink(missing_ok=True)
    try:
        yield partial
        _replace(path, partial)
    finally:
        partial.unlink(missing_ok=True)


def _replace(path: Path, partial: Path) -> None:
    """Windows refuses while another program, such as a virus scanner, has either file open."""
    for seconds in _PAUSES_WHILE_OPEN:
        try:
            partial.replace(path)
        except PermissionError:
            time.sleep(seconds)
        else:
            return
    partial.replace(path)
