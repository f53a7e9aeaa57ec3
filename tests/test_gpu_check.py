import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import pytest
import torch

from benchmarks.gpu import __main__ as gpu_check
from benchmarks.gpu.comparison import Finding
from commitwright.errors import CommitwrightError

ON_CPU = Finding([0.5, 0.25], 0.01, ["fix"], ["fix"])


def test_without_a_gpu_it_says_so_and_every_model_learns_with_nothing_downloaded(tmp_path):
    env = os.environ | {"CUDA_VISIBLE_DEVICES": "", "HF_HOME": str(tmp_path)}
    root = Path(__file__).parent.parent
    done = subprocess.run([sys.executable, "-m", "benchmarks.gpu"], cwd=root, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "finds no GPU" in done.stdout
    assert done.stdout.count("\n  ok ") == 7


@pytest.mark.parametrize(
    ("change", "failure"),
    [
        ({"numbers": [0.505, 0.25]}, None),
        ({"numbers": [0.5, 0.23]}, "it differs by 0.02, and may by 0.01"),
        ({"numbers": [0.5, float("nan")]}, "not finite"),
        ({"numbers": [0.5]}, "it gave 1 numbers"),
        ({"answers": ["docs"]}, "answered ['docs']"),
        ({"used_gpu": False}, "did not use the GPU"),
    ],
)
def test_cuda_passes_only_if_it_ran_and_came_near_the_cpu(monkeypatch, capsys, change, failure):
    found = {"CPU": ON_CPU, "CUDA": replace(ON_CPU, **{"used_gpu": True} | change)}
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda: "a GPU")
    monkeypatch.setattr(gpu_check, "_findings", lambda _, device: {"a check": found[device]})
    if failure:
        with pytest.raises(CommitwrightError, match="1 of the checks failed"):
            gpu_check.main()
    else:
        gpu_check.main()
    assert (failure or "ok      a check (it differs by 0.005") in capsys.readouterr().out
