"""What `split` costs: its time on many files, and how often `commit` would mention it for a single real commit.

stages/python benchmarks.split_costs time|mentions
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from statistics import median

from benchmarks.bench import serve
from benchmarks.split import CORPUS, sources
from benchmarks.timing import LARGE, measure, repository
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.own_commits import own_commits
from commitwright.git.sources import name_of
from commitwright.models.base import Reply
from commitwright.splitting.rules import is_clearly_two
from flows.project.params import load
from flows.project.run import command, write_json

_FILES, _RUNS = 200, 3
_COMMITS_A_REPOSITORY = 150
_REPLY = (
    "=== hunks 1-20\nfix: one\n=== hunks 21-50\nfix: two\n=== hunks 51-90\nfix: three\n=== hunks 91-9999\nfix: four"
)


def planning_time() -> dict[str, dict[str, float]]:
    """For a real change: the last few commits together, cut down to 200 files. The model answers at once."""
    source, revision = repository(LARGE)
    with tempfile.TemporaryDirectory() as scratch:

        def git(*arguments: str) -> str:
            return subprocess.check_output(["git", *arguments], cwd=scratch, text=True)

        git("clone", "-q", "--shared", "--no-checkout", str(source), ".")
        for base in git("rev-list", "--first-parent", revision).split():
            paths = git("diff-tree", "-r", "--name-only", "--no-renames", base, revision).splitlines()
            if len(paths) >= _FILES:
                break
        git("update-ref", "--no-deref", "HEAD", base)
        git("read-tree", base)
        git("reset", "-q", revision, "--", *paths[:_FILES])
        env = {**os.environ, "OPENAI_BASE_URL": serve(lambda _: Reply(_REPLY)), "COMMITWRIGHT_DIFF_CHARS": "96000"}
        split = [sys.executable, "-m", "commitwright", "split", "--json", "--model"]
        plan = json.loads(subprocess.check_output([*split, "none"], cwd=scratch))["commits"]
        found: dict[str, dict[str, float]] = {
            "change": {"files": _FILES, "hunks": sum(len(commit["hunks"]) for commit in plan)}
        }
        for name, model in (("without_model", "none"), ("with_model", "large")):
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            seconds = median(measure([*split, model], Path(scratch), env).seconds for _ in range(_RUNS))
            spent = (sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before) / _RUNS
            found[name] = {"seconds": seconds, "cpu_seconds": round(spent, 2)}
    return found


def mentions() -> dict[str, int]:
    """On repositories that no rule was tuned on."""
    tuned_on = {name_of(source.git or "") for source in load().corpora[CORPUS].sources}
    counts: Counter[str] = Counter()
    with sources("angular") as repos:
        for name in repos.keys() - tuned_on:
            _, changes = own_commits(*repos[name], _COMMITS_A_REPOSITORY, lambda change: change)
            counts.update(repositories=1, commits=len(changes), clearly_two=sum(map(is_clearly_two, changes)))
    return dict(counts)


def main(name: str = "") -> None:
    if name not in ("time", "mentions"):
        raise CommitwrightError("usage: benchmarks.split_costs time|mentions")
    write_json(Path("metrics", "split", f"{name}.json"), figures := planning_time() if name == "time" else mentions())
    print(json.dumps(figures, indent=1))


if __name__ == "__main__":
    command(main)
