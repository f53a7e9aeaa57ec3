"""Long runs of the pipeline under faults, each held to the result of one undisturbed run."""

import hashlib
import json

import pytest
from endpoint import Endpoint
from projects import Pipeline, copy_project, wait_for
from repository import THINGS, Repository

from flows.ports import free_port, listens


def by_prompt(body):
    """An answer that changes with every detail of the prompt, so that scores show any difference."""
    digest = hashlib.sha256(body["messages"][0]["content"].encode()).digest()
    return f"fix(cache): guard the {' '.join(THINGS[byte % len(THINGS)] for byte in digest[:4])}"


def too_wide(path):
    """A source that takes a while to read, and adds no commit."""
    mods = [{"change_type": "MODIFY", "old_path": name, "new_path": name, "diff": "@@\n+a"} for name in "abcdefgh"]
    row = {"date": "2020-01-01", "hash": "0", "message": "fix: many files", "repo": "wide", "mods": mods}
    path.write_text(f"{json.dumps(row)}\n" * 10_000)
    return str(path)


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory, isolated, request):
    """One for all flows, which would each start their own."""
    port, home = free_port(), Pipeline(request.config.rootpath)
    home.env = {"PREFECT_HOME": str(tmp_path_factory.mktemp("prefect"))}
    with home.started("stages/python", "prefect", "--no-prompt", "server", "start", "--port", str(port)):
        wait_for(lambda: listens(port))
        yield {"PREFECT_API_URL": f"http://127.0.0.1:{port}/api"}


@pytest.fixture(scope="session")
def copies(tmp_path_factory, prefect_server, request):
    """Makes projects that differ only in their folder and their empty cache."""
    folder = tmp_path_factory.mktemp("sources")
    history = Repository.create(folder / "history").grow(560)
    settings = {
        "corpora.self.sources": [{"git": str(history.path)}, {"chronicle": too_wide(folder / "wide.jsonl")}],
        "corpora.self.filters.max_files": 1,
        "corpora.self.split": {"by": "stratified", "test": 0.1, "valid": 0.05},
        "corpora.self.systems": ["arc_pr"],
        "systems": {"arc_pr": {}},
        "classifier.use": "encoder",
        "classifier.encoder.max_tokens": 12,
        "classifier.encoder.checks_per_epoch": 4,
        "runtime.concurrency": 4,
    }
    with Endpoint() as endpoint:
        endpoint.default = by_prompt

        def copy():
            pipeline = copy_project(request.config.rootpath, tmp_path_factory.mktemp("copy"), endpoint.url)
            pipeline.configure(settings)
            pipeline.env |= prefect_server
            pipeline.endpoint, pipeline.source = endpoint, history
            endpoint.requests.clear()
            return pipeline

        yield copy


@pytest.fixture(scope="session")
def undisturbed(copies):
    pipeline = copies()
    pipeline.dvc("repro")
    pipeline.git("add", "-A")
    pipeline.git("commit", "-qm", "chore: first run")
    pipeline.scores, pipeline.prompts = pipeline.metrics("scores"), sorted(pipeline.endpoint.prompts)
    return pipeline
