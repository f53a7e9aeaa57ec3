"""Whatever happens to a run, and wherever it happens, it ends with the same scores."""

import json
import os
import re
import signal
import sqlite3
import sys
from contextlib import ExitStack, closing
from pathlib import Path

from projects import Pipeline, wait_for

from flows.ports import free_port, listens

REPRO = (sys.executable, "-m", "dvc", "repro")


def entries(path):
    with closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
        return db.execute("SELECT count(*) FROM entries").fetchone()[0]


def weights(pipeline):
    return (pipeline.path / "data/self/encoder/model.safetensors").read_bytes()


def kill_when(pipeline, condition):
    with pipeline.started(*REPRO) as process:
        wait_for(lambda: process.poll() is not None or condition(), pause=0.02)
        assert process.poll() is None


def fill_disk_at(pipeline, stage):
    """No file of that stage may pass 512 bytes, which fails a write midway as a full disk does."""
    script = pipeline.path / "stages/python"
    usual = script.read_text()
    script.write_text(usual.replace("\nexec ", f'\n[ "$DVC_STAGE" != {stage}@self ] || ulimit -f 1\nexec '))
    output = pipeline.dvc("repro", status=1)
    script.write_text(usual)
    assert f"failed to reproduce '{stage}@self'" in output
    return output


def test_kills_and_a_full_disk_lose_little_and_change_nothing(undisturbed, copies):
    pipeline = copies()
    cache, endpoint = pipeline.path / ".cache", pipeline.endpoint

    kill_when(pipeline, lambda: any(cache.glob("collect/*/[01]/counts.json")))
    assert len(re.findall(r": kept \d+ of", fill_disk_at(pipeline, "prepare"))) == 1

    kill_when(pipeline, lambda: any(cache.glob("finetune/*/state.pt")))
    assert "going on from step" in pipeline.dvc("repro", "finetune@self")
    assert weights(pipeline) == weights(undisturbed)

    vectors = cache / "embeddings.sqlite"
    kill_when(pipeline, lambda: Path(f"{vectors}-wal").stat().st_size > 100_000 and entries(vectors))
    assert "310 of 560 texts are new" in fill_disk_at(pipeline, "retrieve_dense")

    endpoint.delay = 0.2
    kill_when(pipeline, lambda: len(endpoint.requests) >= 30)
    endpoint.delay = 0
    fill_disk_at(pipeline, "report")
    assert not (pipeline.path / "metrics/self/scores.json").exists()

    pipeline.dvc("repro")
    assert pipeline.metrics("scores") == undisturbed.scores
    assert set(endpoint.prompts) == set(undisturbed.prompts)
    assert len(endpoint.prompts) <= len(undisturbed.prompts) + 4  # those under way at the kill


def test_dask_gives_them_too_when_a_worker_is_killed(undisturbed, copies, tmp_path):
    pipeline, port = copies(), free_port()
    address, endpoint = f"tcp://127.0.0.1:{port}", pipeline.endpoint
    pipeline.configure({"runtime.runner": address})
    dask = ("stages/python", "dask")
    private = ("--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0")
    with ExitStack() as running:
        running.enter_context(pipeline.started(*dask, "scheduler", "--port", str(port), *private))
        wait_for(lambda: listens(port))
        workers = [
            running.enter_context(
                pipeline.started(
                    *dask, "worker", address, "--nthreads", "2", *private, COMMITWRIGHT_CACHE=str(tmp_path / name)
                )
            )
            for name in "ab"
        ]
        endpoint.delay = 0.3
        run = running.enter_context(pipeline.started(*REPRO))
        wait_for(lambda: run.poll() is not None or len(endpoint.requests) >= 20, pause=0.02)
        os.killpg(workers[0].pid, signal.SIGKILL)
        assert run.wait(300) == 0
        endpoint.delay = 0
        assert pipeline.metrics("scores") == undisturbed.scores
        assert all(entries(tmp_path / name / "replies.sqlite") for name in "ab")
        assert entries(pipeline.path / ".cache/replies.sqlite") == len(undisturbed.prompts)

        with (pipeline.path / "src/commitwright/changes/diff.py").open("a") as file:
            file.write("# An edit that the worker has not loaded.\n")
        assert "runs other code than this" in pipeline.run("stages/python", "stages.collect", "self", status=1)

    pipeline.configure({"runtime.runner": "dask"})
    assert "kept 560 of 560" in pipeline.run("stages/python", "stages.collect", "self")


def test_a_new_clone_pulls_everything_and_reruns_nothing(undisturbed, tmp_path):
    undisturbed.dvc("remote", "add", "--local", "--default", "store", str(tmp_path / "remote"))
    undisturbed.dvc("push")
    undisturbed.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Pipeline(tmp_path / "clone")
    clone.env = undisturbed.env
    clone.dvc("remote", "add", "--local", "--default", "store", str(tmp_path / "remote"))
    clone.dvc("pull")
    assert weights(clone) == weights(undisturbed)
    assert any(clone.path.glob("data/self/vectors/*.parquet"))
    assert clone.stages_run(clone.dvc("repro")) == []
    assert (clone.path / "data/self/report.html").exists()


def test_a_new_clone_that_makes_everything_again_stays_clean(undisturbed, tmp_path):
    undisturbed.git("clone", "-q", ".", str(tmp_path / "clone"))
    clone = Pipeline(tmp_path / "clone")
    clone.env = undisturbed.env
    assert "finetune@self" in clone.stages_run(clone.run("stages/python", "flows.reproduce"))
    assert clone.git("status", "--porcelain") == ""


def test_two_processes_train_one_encoder(undisturbed, tmp_path):
    undisturbed.configure({"runtime.launch": f"--multi_gpu --num_processes 2 --main_process_port {free_port()}"})
    undisturbed.run("stages/python", "stages.finetune", "self", COMMITWRIGHT_CACHE=str(tmp_path))
    training = json.loads((undisturbed.path / "data/self/encoder/training.json").read_text())
    alone = undisturbed.metrics("classifier")["encoder"]["training"]
    undisturbed.git("checkout", "params.yaml")
    undisturbed.dvc("checkout", "--force", "--quiet")
    assert training["valid_accuracy"].keys() == alone["valid_accuracy"].keys()
    assert max(training["valid_accuracy"].values()) > max(alone["valid_accuracy"].values()) - 0.2


def test_after_new_commits_only_those_are_embedded(undisturbed):
    tip = undisturbed.source.head()
    undisturbed.source.grow(100, start=560)
    try:
        undisturbed.dvc("repro", "prepare@self")
    finally:
        undisturbed.source.git("reset", "-q", "--hard", tip)
    assert "100 of 660 texts are new" in undisturbed.dvc("repro", "--single-item", "embed@self")
