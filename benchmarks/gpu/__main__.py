"""make gpu-check"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import torch

from benchmarks.gpu.comparison import Finding, compare
from commitwright.errors import CommitwrightError
from flows.project.run import command


def _findings(folder: Path, device: str) -> dict[str, Finding | str]:
    """A check that crashed gives its traceback.

    The library takes a GPU whenever it sees one, so each device gets a process of its own.
    """
    hidden = {"CUDA_VISIBLE_DEVICES": ""} if device == "CPU" else {}
    env, output = os.environ | {"HF_HUB_OFFLINE": "1"} | hidden, folder / f"{device}.json"
    arguments = [sys.executable, "-m", "benchmarks.gpu.checks", str(folder / "models"), str(output)]
    if (process := subprocess.run(arguments, env=env, capture_output=True, text=True)).returncode:
        raise CommitwrightError(f"the {device} side stopped with status {process.returncode}:\n{process.stderr}")
    found = json.loads(output.read_bytes())
    return {name: fields if isinstance(fields, str) else Finding(**fields) for name, fields in found.items()}


def _verdict(cpu: Finding | str, found: Finding | str) -> tuple[bool, str]:
    if isinstance(found, str):
        return False, found
    if found is cpu:
        return not found.fault, found.fault
    return (False, "the CPU gave nothing to compare with") if isinstance(cpu, str) else compare(cpu, found)


def main() -> None:
    if has_gpu := torch.cuda.is_available():
        print(f"Comparing {torch.cuda.get_device_name()} with the CPU, with torch {torch.__version__}.")
    else:
        print(f"torch {torch.__version__} finds no GPU, so only the CPU side runs. CUDA is not checked.")
    found, failures = {}, 0
    with tempfile.TemporaryDirectory() as folder:
        for device in ("CPU", "CUDA") if has_gpu else ("CPU",):
            print(f"\n{device}", flush=True)
            found[device] = _findings(Path(folder), device)
            for name, finding in found[device].items():
                passed, reason = _verdict(found["CPU"][name], finding)
                print(f"  {'ok' if passed else 'FAILED':6}  {name}{f' ({reason})' if reason else ''}")
                failures += not passed
    if failures:
        raise CommitwrightError(f"{failures} of the checks failed")


if __name__ == "__main__":
    command(main)
