"""Runs the speed benchmarks, each in a process of its own, into metrics/speed/.

make benchmark [PARTS="commands stages"] [PEERS=FOLDER]
"""

import subprocess
import sys

from commitwright.errors import CommitwrightError
from flows.project.run import command

PARTS = ("commands", "cold_start", "stages", "growth", "many_files", "throughput", "retrieval", "redaction")


def main(*parts: str) -> None:
    if unknown := set(parts) - set(PARTS):
        raise CommitwrightError(f"unknown benchmark '{min(unknown)}'; choose from {', '.join(PARTS)}")
    # An installed package has its bytecode, whatever this shell says about writing it.
    subprocess.run([sys.executable, "-m", "compileall", "-q", "src", "stages", "flows"], check=True)
    if failed := [part for part in parts or PARTS if subprocess.call([sys.executable, "-m", f"benchmarks.{part}"])]:
        raise CommitwrightError(f"these benchmarks failed: {', '.join(failed)}")


if __name__ == "__main__":
    command(main)
