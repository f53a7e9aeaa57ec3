"""Copies of this project, for tests that run its pipeline."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from repository import Repository
from ruamel.yaml import YAML

PROJECT = ("src", "stages", "flows", "presets", "dvc.yaml", "params.yaml", "prefect.toml", ".gitignore", ".dvcignore")
SYSTEMS = ("floor", "nngen", "zero_shot", "rag", "arc_pr", "arc_pr_golden", "eri_lexical", "draft", "commitwright")


class Pipeline(Repository):
    """A copy of the project, whose `self` corpus is a small made-up history."""

    def run(self, *command, status=0, **env):
        env = {**os.environ, **self.env, **env}
        done = subprocess.run(
            command, cwd=self.path, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        assert bool(done.returncode) == bool(status), done.stdout[-4000:]
        return done.stdout

    @contextmanager
    def started(self, *command, **env):
        """In the background, until the block ends and SIGKILL reaches every process that it has started."""
        env = {**os.environ, **self.env, **env}
        with subprocess.Popen(command, cwd=self.path, env=env, start_new_session=True) as process:
            try:
                yield process
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)

    def dvc(self, *args, **options):
        return self.run(sys.executable, "-m", "dvc", *args, **options)

    def stages_run(self, output):
        return [name for name in re.findall(r"Running stage '(.+)':", output) if not name.startswith("resolve@")]

    def metrics(self, name, corpus="self"):
        return json.loads((self.path / f"metrics/{corpus}/{name}.json").read_text())

    def configure(self, changes):
        yaml = YAML()
        params = yaml.load(self.path / "params.yaml")
        for key, value in changes.items():
            *parents, last = key.split(".")
            section = params
            for parent in parents:
                section = section[parent]
            section[last] = value
        yaml.dump(params, self.path / "params.yaml")


def copy_project(root, folder, url):
    pipeline = Pipeline.create(folder / "project")
    for name in (*PROJECT, ".dvc/config", ".dvc/.gitignore"):
        (pipeline.path / name).parent.mkdir(exist_ok=True)
        (shutil.copytree if (root / name).is_dir() else shutil.copy)(root / name, pipeline.path / name)
    pipeline.source = Repository.create(folder / "source").grow(20)
    pipeline.configure({"corpora.self.sources": [{"git": str(pipeline.source.path)}], "writer.model": "tiny"})
    pipeline.configure({"systems": {name: {} for name in SYSTEMS}})  # each further one is a stage that does nothing
    pipeline.env = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}", "OPENAI_BASE_URL": url}
    return pipeline


def wait_for(condition, seconds=300, pause=0.5):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        with suppress(OSError, LookupError):
            if result := condition():
                return result
        time.sleep(pause)
    pytest.fail("waited in vain")
