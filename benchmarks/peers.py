"""Scores our command beside aicommits and opencommit, all three using one model behind one server.

    stages/python benchmarks.peers PEERS URL MODEL

It needs `make repro CORPUS=replay` first. Answers are kept, so a run that was stopped goes on.
"""

import subprocess
import sys
from pathlib import Path

import polars as pl
from tqdm import tqdm

from benchmarks.bench import Bench, bench
from commitwright.conventions.message import subject_line
from commitwright.evaluate.aggregate import aggregate
from commitwright.evaluate.statistics import Outcome, measure
from commitwright.evaluate.table import score_table
from commitwright.store import Store, fingerprint
from commitwright.writers.cleaning import clean
from stages.params import load
from stages.run import Run, cache_folder, command, write_json

_COMMITS_A_REPOSITORY = 25
_MAX_DIFF_CHARS = 6000
"""The peers send whole diffs, and a larger one would only measure how a small model's context overflows."""
_TOOLS = ("aicommits", "opencommit", "commitwright")


def _message(place: Bench, tool: str, model: str) -> str:
    arguments = {
        "aicommits": [*place.aicommits, "--type", "conventional"],
        "opencommit": place.opencommit,
        "commitwright": [sys.executable, "-P", "-m", "commitwright", "suggest", "--model", model],
    }[tool]
    place.message.write_text("")
    env = place.env | {"PYTHONPATH": str(Path("src").resolve()), "COMMITWRIGHT_TIMEOUT": "300"}
    done = subprocess.run(arguments, cwd=place.clone, env=env, input="", capture_output=True, text=True)
    return "" if done.returncode else place.message.read_text() if tool == "opencommit" else done.stdout


def main(peers: str, url: str, model: str, *tools: str) -> None:
    """Naming `tools` only gathers their answers."""
    run, store = Run("replay", load()), Store(cache_folder() / "peers.sqlite")
    small = pl.col("diff").str.len_chars() <= _MAX_DIFF_CHARS
    commits = pl.read_parquet(run.data("dataset.parquet")).filter(small, split="test", group="")
    outcomes: dict[str, list[Outcome]] = {tool: [] for tool in tools or _TOOLS}
    for part in commits.partition_by("source"):
        with bench(str(run.repo(part["source"][0]).path), peers, url, model) as place:
            for commit in tqdm(part.tail(_COMMITS_A_REPOSITORY).to_dicts(), part["repo"][0]):
                place.stage(commit["sha"])
                place.git("config", "user.name", place.git("log", "-1", "--format=%an", commit["sha"]).strip())
                place.git("config", "user.email", place.git("log", "-1", "--format=%ae", commit["sha"]).strip())
                for tool, found in outcomes.items():
                    key = fingerprint(tool, model, commit["id"])
                    if (said := store.get(key)) is None:
                        store.put([(key, said := _message(place, tool, model).encode())])
                    line = subject_line(clean(said.decode()).partition("\n")[0])
                    found.append(Outcome(line, commit["message"], "angular", commit["diff"].lower()))
    if not tools:
        rows = {tool: [measure(outcome, None) for outcome in found] for tool, found in outcomes.items()}
        scores = {tool: aggregate(rows[tool], None if tool == _TOOLS[-1] else rows[_TOOLS[-1]]) for tool in rows}
        silent = {tool: sum(not outcome.message for outcome in found) for tool, found in outcomes.items()}
        write_json(run.metrics("peers"), {"model": model, "no_message": silent, "scores": scores})
        print(f"{score_table(scores)}\nNo message: {silent}")


if __name__ == "__main__":
    command(main)
