"""What every stage shares: where its files are, and how it starts and fails."""

import errno
import hashlib
import json
import os
import sqlite3
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo
from commitwright.git.sources import locate
from flows.project.params import Corpus, Params, load


@dataclass(frozen=True)
class Run:
    name: str
    params: Params
    outputs: set[Path] = field(default_factory=set, compare=False)

    @property
    def corpus(self) -> Corpus:
        return self.params.corpora[self.name]

    def data(self, name: str) -> Path:
        return _with_parent(Path("data", self.name, name))

    def metrics(self, name: str) -> Path:
        return _with_parent(Path("metrics", self.name, f"{name}.json"))

    def plan(self, name: str) -> Any:
        """What `resolve` decided for a stage; None if no system of the corpus needs it."""
        return read_json(self.data(f"plan/{name}.json"))

    def repo(self, source: int) -> Repo:
        return locate(self.corpus.sources[source].git or "", cache_folder() / "clones", mirror_folder())

    def model(self, system: str) -> str:
        """As params.yaml names it."""
        return self.params.systems[system].model or self.corpus.model or self.params.writer.model

    def trained_model(self, system: str) -> str:
        """The model that writes for the system: the tuned one, if it asks for that and tuning kept one."""
        tuned = "tune" in self.params.stages(self.corpus, system) and self.data("tuned/model").exists()
        return f"local:{self.data('tuned/model')}" if tuned else self.model(system)

    def messages(self, system: str) -> Path:
        return self.data(f"{'imported' if system in self.corpus.imported else 'predictions'}/{system}/messages.parquet")

    def track(self, name: str, content: object) -> None:
        """For a file of metrics that only some corpora have, and that DVC therefore cannot list as an output."""
        if content:
            write_json(self.metrics(name), content)
        else:
            self.metrics(name).unlink(missing_ok=True)

    def output(self, name: str) -> Path:
        """An output folder. It stays unused in a stage that is not needed."""
        folder = self.data(name)
        folder.mkdir(exist_ok=True)
        self.outputs.add(folder)
        return folder


def cache_folder() -> Path:
    """Replies, vectors, clones and half-done training. DVC deletes a stage's outputs before it runs, but not these."""
    return Path(os.environ.get("COMMITWRIGHT_CACHE") or Path(os.environ.get("DVC_ROOT", "."), ".cache")).resolve()


def mirror_folder() -> Path | None:
    if not (folder := os.environ.get("COMMITWRIGHT_MIRRORS")):
        return None
    if not Path(folder).is_dir():
        raise CommitwrightError(f"COMMITWRIGHT_MIRRORS names {folder}, which is not a folder")
    return Path(folder)


def digest_of(path: Path) -> str:
    """Of a file, or of all the files in a folder. Something missing counts as an empty folder."""
    digest = hashlib.sha256()
    for file in filter(Path.is_file, (path, *sorted(path.rglob("*")))):
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, content: object) -> None:
    disk.write(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")


def dvc_environment() -> dict[str, str]:
    """PREFECT__ variables are left out, since they would tie each stage to this process's flow run."""
    env = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT__")}
    return env | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"}


def run_dvc(*targets: str) -> None:
    if subprocess.run([sys.executable, "-m", "dvc", "repro", *targets], env=dvc_environment()).returncode:
        raise CommitwrightError("dvc repro failed; the stage that stopped it has said why")


def stage(main: Callable[..., None]) -> None:
    """Calls `main` with the run for the corpus named on the command line, then any further arguments."""

    def whole(name: str, *rest: str) -> None:
        main(run := Run(name, load()), *rest)
        for folder in run.outputs:
            if not any(folder.iterdir()):  # DVC warns of an empty folder each time a stage mentions it
                (folder / "unused").touch()

    command(whole)


def command(main: Callable[..., None]) -> None:
    try:
        main(*sys.argv[1:])
    except (CommitwrightError, OSError, sqlite3.OperationalError) as error:
        sys.exit(f"error: {error}")
    except Exception as error:
        if os.strerror(errno.ENOSPC) not in str(error):  # libraries in Rust have errors of their own for it
            raise
        sys.exit("error: the disk is full; make room, and run again")
    except KeyboardInterrupt:
        sys.exit(130)


def _with_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
