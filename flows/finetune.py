"""Runs a training job: in this process, or in each process that `accelerate launch` starts."""

import pickle
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from flows.project.params import Runtime
from flows.project.run import cache_folder, command

Job = Callable[[], dict[str, Any]]


def finetune(title: str, job: Job, runtime: Runtime) -> dict[str, Any]:
    from flows.pool import in_parallel

    return in_parallel("finetune", title, [partial(launch, job, runtime.launch) if runtime.launch else job])[0]


def launch(job: Job, options: str) -> dict[str, Any]:
    """The job and its report pass through a private folder, in the cache so that other machines can read it."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_folder()) as folder:
        Path(folder, "job").write_bytes(pickle.dumps(job))
        start = [sys.executable, "-m", "accelerate.commands.launch", *shlex.split(options)]
        if subprocess.run([*start, "--module", "flows.finetune", folder]).returncode:
            raise CommitwrightError("accelerate launch failed, and has said why; its options are runtime.launch")
        return dict(pickle.loads(Path(folder, "report").read_bytes()))


def main(folder: str) -> None:
    from commitwright.models import training

    report = pickle.loads(Path(folder, "job").read_bytes())()
    if training.is_main_process():
        Path(folder, "report").write_bytes(pickle.dumps(report))


if __name__ == "__main__":
    command(main)
