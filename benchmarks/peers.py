"""Scores our command beside aicommits and opencommit, all three using one model behind one server.

    stages/python benchmarks.peers PEERS HUB_ID

It needs `make repro CORPUS=replay` first. Answers are kept, so a run that was stopped goes on.
"""

import subprocess
import sys
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import polars as pl
from tqdm import tqdm

from benchmarks.bench import Bench, bench, serve
from commitwright.conventions.message import subject_line
from commitwright.evaluation.metrics.aggregate import aggregate
from commitwright.evaluation.metrics.statistics import Outcome, measure
from commitwright.evaluation.table import score_table
from commitwright.models import open_backend
from commitwright.models.base import Reply, Request
from commitwright.models.hub import pretrained
from commitwright.models.replies import clean
from commitwright.store import Store, fingerprint
from flows.project.params import load
from flows.project.run import Run, cache_folder, command, write_json

_COMMITS_A_REPOSITORY = 25
_MAX_DIFF_CHARS = 3000
"""The peers send whole diffs, and a larger one would only measure how a small model's context overflows."""
_MAX_TOKENS = 28
"""Only a first line is scored, and a small model would otherwise ramble on for the peers' 500 to 2,000 tokens."""
_TOOLS = ("aicommits", "opencommit", "commitwright")


def _server(model: str) -> str:
    from transformers import AutoTokenizer

    backend, tokenizer = open_backend(f"local:{model}", None, None), pretrained(AutoTokenizer, model)

    def answer(request: dict[str, Any]) -> Reply:
        chat = partial(tokenizer.apply_chat_template, add_generation_prompt=True, tokenize=False)
        prompt = request.get("prompt") or chat(request["messages"])
        limit = min(request.get("max_tokens") or _MAX_TOKENS, _MAX_TOKENS)
        sampling = request.get("temperature", 1.0), "stop" in request, request.get("seed", 0), request.get("top_p", 1.0)
        reply = backend.write(Request(prompt, "completion", limit, *sampling))
        # A peer is not told of the cut, so that none gives up on the reply because of it.
        return reply if "prompt" in request else replace(reply, cut_off=False)

    return serve(answer)


def _message(place: Bench, tool: str, model: str) -> str:
    arguments = {
        "aicommits": [*place.aicommits, "--type", "conventional"],
        "opencommit": place.opencommit,
        "commitwright": [sys.executable, "-P", "-m", "commitwright", "suggest", "--model", model],
    }[tool]
    place.message.write_text("")
    env = place.env | {"PYTHONPATH": str(Path("src").resolve()), "COMMITWRIGHT_TIMEOUT": "300"}
    done = subprocess.run(arguments, cwd=place.clone, env=env, input="", capture_output=True, text=True)
    return (
        "" if done.returncode else place.message.read_text().removeprefix("# ") if tool == "opencommit" else done.stdout
    )


def main(peers: str, model: str) -> None:
    run, store, url = Run("replay", load()), Store(cache_folder() / "peers.sqlite"), _server(model)
    small = pl.col("diff").str.len_chars() <= _MAX_DIFF_CHARS
    commits = pl.read_parquet(run.data("dataset.parquet")).filter(small, split="test", group="")
    outcomes: dict[str, list[Outcome]] = {tool: [] for tool in _TOOLS}
    for part in commits.partition_by("source"):
        with bench(str(run.repo(part["source"][0]).path), peers, url, model) as place:
            # One tool after another, so that the server can keep each one's instructions.
            for tool, commit in tqdm(
                list(product(_TOOLS, part.tail(_COMMITS_A_REPOSITORY).to_dicts())), part["repo"][0]
            ):
                key = fingerprint(tool, model, commit["id"])
                if (said := store.get(key)) is None:
                    place.stage(commit["sha"])
                    store.put([(key, said := _message(place, tool, model).encode())])
                line = subject_line(clean(said.decode()).partition("\n")[0])
                outcomes[tool].append(Outcome(line, commit["message"], "angular", commit["diff"].lower()))
    rows = {tool: [measure(outcome, None) for outcome in found] for tool, found in outcomes.items()}
    scores = {tool: aggregate(rows[tool], None if tool == _TOOLS[-1] else rows[_TOOLS[-1]]) for tool in rows}
    silent = {tool: sum(not outcome.message for outcome in found) for tool, found in outcomes.items()}
    write_json(run.metrics("peers"), {"model": model, "no_message": silent, "scores": scores})
    print(f"{score_table(scores)}\nNo message: {silent}")


if __name__ == "__main__":
    command(main)
