"""Runs `dvc repro`, and reads from its output which stage runs, is skipped or fails."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from io import BufferedReader
from itertools import groupby
from pathlib import Path
from typing import BinaryIO, Self, cast

from commitwright.errors import CommitwrightError
from flows.project.run import dvc_environment
from flows.stage_link import FOLDER_VARIABLE

_HEADING = re.compile(r"Running stage '(?P<runs>.+)':|Stage '(?P<skipped>.+)' (?:didn't change|is cached).*")
_CURSOR_MOVE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_OUR_ERROR, _DVC_ERROR = "error: ", "ERROR: "


@dataclass(frozen=True)
class Stage:
    name: str
    """Empty for what DVC says before the first stage."""
    runs: bool
    lines: Iterable[str]
    """They arrive as the stage prints them, and end when the next stage begins."""

    def finished(self) -> Self:
        return replace(self, lines=list(self.lines))


@dataclass(frozen=True)
class DvcRun:
    stages: Iterator[Stage]
    process: "subprocess.Popen[bytes]"
    links: Path
    """The folder of `flows.stage_link`."""


@contextmanager
def dvc_repro() -> Iterator[DvcRun]:
    """The output also goes to this process's own. Leaving the block early stops DVC and its stage."""
    with (
        tempfile.TemporaryDirectory() as links,
        subprocess.Popen(
            [sys.executable, "-m", "dvc", "repro"],
            env=dvc_environment() | {FOLDER_VARIABLE: links, "PYTHONUNBUFFERED": "1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        ) as process,
    ):
        try:
            lines = echoed_lines(cast(BufferedReader, process.stdout), sys.stdout.buffer)
            yield DvcRun(stages_in(lines), process, Path(links))
        finally:
            if process.poll() is None:
                _stop(process.pid)


def stages_in(lines: Iterable[str]) -> Iterator[Stage]:
    current = "", False

    def stage_of(line: str) -> tuple[str, bool]:
        nonlocal current
        if heading := _HEADING.fullmatch(line):
            current = heading["runs"] or heading["skipped"], bool(heading["runs"])
        return current

    return (Stage(name, runs, own) for (name, runs), own in groupby(lines, stage_of))


def failure_in(lines: list[str]) -> str | None:
    """If DVC stopped here, the stage's own message, or else the last line of its traceback, or else DVC's message."""
    ends = [number for number, line in enumerate(lines) if line.startswith(f"{_DVC_ERROR}failed to ")]
    if not ends:
        return None
    own, dvcs = lines[: ends[-1]], lines[ends[-1] :]
    if starts := [number for number, line in enumerate(own) if line.startswith(_OUR_ERROR)]:
        return "\n".join(own[starts[-1] :]).removeprefix(_OUR_ERROR)
    return own[-1] if "Traceback (most recent call last):" in own else "\n".join(dvcs).removeprefix(_DVC_ERROR)


def require_success(dvc: DvcRun) -> None:
    if dvc.process.wait():
        raise CommitwrightError("dvc repro failed, and has said why")


def echoed_lines(pipe: BufferedReader, echo: BinaryIO) -> Iterator[str]:
    """A progress bar is echoed as it moves, but counts as one line: its last state."""
    unfinished = b""
    while chunk := pipe.read1():
        echo.write(chunk)
        echo.flush()
        *whole, unfinished = (unfinished + chunk).split(b"\n")
        unfinished = unfinished[max(unfinished.rfind(b"\r"), 0) :]
        for line in whole:
            if text := _CURSOR_MOVE.sub("", line.decode(errors="replace")).rstrip().rpartition("\r")[2]:
                yield text


def _stop(pid: int) -> None:
    """DVC passes no signal on, and a stage that lived on would keep paying for requests."""
    import psutil  # type: ignore[import-untyped]

    with suppress(psutil.NoSuchProcess):
        dvc = psutil.Process(pid)
        for process in (dvc, *dvc.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.terminate()
