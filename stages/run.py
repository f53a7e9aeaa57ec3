"""What every stage shares: where its files are, and how it starts and fails."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo
from commitwright.git.sources import locate
from commitwright.writers import open_writer
from commitwright.writers.base import Writer
from stages.params import Corpus, Params, load


@dataclass(frozen=True)
class Run:
    name: str
    params: Params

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

    def writer(self, tuned: bool = False) -> Writer:
        if tuned and (folder := self.data("tuned/model")).exists():
            return open_writer(f"local:{folder}", None, None)
        endpoint = os.environ.get("OPENAI_BASE_URL"), os.environ.get("OPENAI_API_KEY")
        deadline, memory = self.params.runtime.deadline_seconds, cache_folder() / "endpoints"
        return open_writer(self.params.writer.model, *endpoint, deadline=deadline, memory=memory)

    def output(self, name: str) -> Path:
        """An output folder. It stays empty in a stage that is not needed."""
        folder = self.data(name)
        folder.mkdir(exist_ok=True)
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


def read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())


def write_json(path: Path, content: object) -> None:
    path.write_text(json.dumps(content, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")


def stage(main: Callable[..., None]) -> None:
    """Calls `main` with the run for the corpus named on the command line, then any further arguments."""
    command(lambda name, *rest: main(Run(name, load()), *rest))


def command(main: Callable[..., None]) -> None:
    try:
        main(*sys.argv[1:])
    except CommitwrightError as error:
        sys.exit(f"error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _with_parent(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path
