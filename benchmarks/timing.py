"""What the speed benchmarks share: their inputs, the measuring of a process, and where figures go."""

import json
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from commitwright.errors import CommitwrightError
from commitwright.git.sources import locate, name_of, pin
from flows.project.params import load
from flows.project.run import cache_folder, mirror_folder, write_json

SMALL, LARGE = "karma-runner/karma", "sequelize/sequelize"
"""Two sources of the `angular` corpus. No command's speed was worked on in either."""


class Taken(NamedTuple):
    seconds: float
    megabytes: int
    """At its peak, and at least those of the process that started it."""


def measure(arguments: Sequence[str], folder: Path, env: Mapping[str, str], statuses: Sequence[int] = (0,)) -> Taken:
    with tempfile.TemporaryFile("w+") as said:
        start = time.perf_counter()
        process = subprocess.Popen(arguments, cwd=folder, env=env, stdin=subprocess.DEVNULL, stdout=said, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        taken = Taken(round(time.perf_counter() - start, 3), usage.ru_maxrss >> 10)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            said.seek(0)
            raise CommitwrightError(f"{' '.join(arguments)[:200]} failed: {said.read()[-1000:]}")
    return taken


def repository(name: str) -> tuple[Path, str]:
    """A local copy, and its pinned commit."""
    url, rev = next((s.git, s.rev) for s in load().corpora["angular"].sources if s.git and name_of(s.git) == name)
    places = cache_folder() / "clones", mirror_folder()
    return locate(url, *places).path, pin(url, rev, *places)


def record(name: str, figures: Mapping[str, Any]) -> None:
    write_json(Path("metrics", "speed", f"{name}.json"), figures)
    print(json.dumps({name: figures}, indent=1))
