"""Shows on a terminal that work is going on."""

import itertools
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr
from typing import Any, TextIO, cast

from commitwright.changes.diff import printable
from commitwright.cli import terminal

_FRAME_SECONDS = 0.1
_FRAMES, _ASCII_FRAMES = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏", "|/-\\"


@contextmanager
def spinner(label: str, stream: TextIO | None = None) -> Iterator[None]:
    """Draws on stderr, unless another stream is given, and leaves no trace. Does nothing if that is no terminal.

    The work may write to stderr meanwhile, as `say` and a download's progress bar do.
    """
    stream = stream or sys.stderr
    if not terminal.is_terminal(stream):
        yield
        return
    line, done = _SharedLine(stream), threading.Event()
    thread = threading.Thread(target=_spin, args=(line, stream, printable(label), done), daemon=True)
    thread.start()
    try:
        with redirect_stderr(cast(TextIO, line) if stream is sys.stderr else sys.stderr):
            yield
    finally:
        done.set()
        thread.join()
        line.draw("")


def asking(model: str | None) -> str:
    """The label for a wait for a message. Of a command line it shows only the start, as the rest may hold a key."""
    return f"Asking {model.partition(' ')[0]}" if model else "Writing the draft"


def _spin(line: "_SharedLine", stream: TextIO, label: str, done: threading.Event) -> None:
    start = time.monotonic()
    for frame in itertools.cycle(terminal.symbols(stream, _FRAMES, _ASCII_FRAMES)):
        if done.wait(_FRAME_SECONDS):
            return
        seconds = f" {time.monotonic() - start:.0f}s"
        # A line that reaches the edge wraps, and a carriage return then cannot erase it.
        line.draw(f"{frame} {label}"[: terminal.width(stream) - len(seconds) - 1] + seconds)


class _SharedLine:
    """Stands in for the stream, so that other text erases the spinner, and keeps it away until that line is ended."""

    def __init__(self, stream: TextIO) -> None:
        self._stream, self._lock, self._drawn, self._is_taken = stream, threading.RLock(), 0, False

    def draw(self, text: str) -> None:
        with self._lock:
            if (text or self._drawn) and not self._is_taken:
                self._stream.write(f"\r{text.ljust(self._drawn)}" + ("" if text else "\r"))
                self._stream.flush()
                self._drawn = len(text)

    def write(self, text: str) -> int:
        with self._lock:
            self.draw("")
            written = self._stream.write(text)
            if text:
                self._is_taken = not text.endswith("\n")
            return written

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
