"""The processor time and memory of `suggest` as a change grows to the limit on its files. Git's share is included."""

import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import measure, record
from commitwright.changes.limits import MAX_FILES
from flows.project.run import command

_SIZES = MAX_FILES // 10, MAX_FILES
# For each kind of change, the folder and the value of every file after it, and the commit before it.
_CHANGES = {"added": ("src", 1, "start"), "modified": ("src", 2, "added"), "renamed": ("lib", 1, "added")}
_WAYS = {"staged": [], "--diff": ["--diff", "change.diff"]}
_OUTPUTS = {"draft": [], "prompt": ["--show-prompt"]}


def _history(files: int) -> Iterator[str]:
    """For `git fast-import`: a branch for each kind of change, and one without files."""
    heading = "commit refs/heads/{}\ncommitter Bench <bench@example.com> 1700000000 +0000\ndata 12\nfeat: start\n"
    yield heading.format("start")
    for branch, (folder, value, _) in _CHANGES.items():
        yield heading.format(branch)
        for n in range(files):
            text = f"LIMIT_{n} = {value}\n"
            yield f"M 100644 inline {folder}/part_{n // 100}/module_{n}.py\ndata {len(text)}\n{text}"


def _cost(arguments: list[str], folder: Path) -> dict[str, float]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    taken = measure(
        [sys.executable, "-m", "commitwright", "suggest", "--model", "none", *arguments], folder, os.environ
    )
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    return {"cpu_seconds": round(spent, 2), "megabytes": taken.megabytes}


def costs(files: int, folder: Path) -> dict[str, dict[str, float]]:
    def git(*arguments: str) -> None:
        subprocess.run(["git", *arguments], cwd=folder, check=True)

    git("init", "-q")
    with (folder / "history").open("w+") as stream:
        stream.writelines(_history(files))
        stream.seek(0)
        subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, stdin=stream, check=True)
    found = {}
    for change, (_, _, base) in _CHANGES.items():
        git("symbolic-ref", "HEAD", f"refs/heads/{base}")
        git("read-tree", change)
        git("diff-index", "--cached", "-p", "-M", "--output=change.diff", "HEAD")
        _cost([], folder)  # builds the index
        for way, source in _WAYS.items():
            for output, option in _OUTPUTS.items():
                found[f"{change}, {way}, {output}"] = _cost([*source, *option], folder)
    return found


def main() -> None:
    report = {}
    for files in _SIZES:
        with tempfile.TemporaryDirectory() as scratch:
            report[str(files)] = costs(files, Path(scratch))
    record("many_files", report)


if __name__ == "__main__":
    command(main)
