"""Training under `accelerate launch`."""

from functools import partial

import pytest
from projects import free_port
from regression import fit_line

from flows.finetune import launch


def test_two_processes_take_the_steps_of_one(tmp_path, monkeypatch, request):
    root = request.config.rootpath
    monkeypatch.setenv("PYTHONPATH", f"{root}:{root / 'tests'}")
    monkeypatch.setenv("COMMITWRIGHT_CACHE", str(tmp_path))
    options = f"--multi_gpu --num_processes 2 --main_process_port {free_port()}"
    spread, alone = launch(partial(fit_line, tmp_path / "spread.pt"), options), fit_line(tmp_path / "alone.pt")
    assert (spread["rows"], alone["rows"]) == (15, 25)
    assert spread["weights"] == pytest.approx(alone["weights"], abs=1e-5)
