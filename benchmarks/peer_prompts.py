"""Captures the requests that the real aicommits and opencommit send for each test commit of a corpus.

    stages/python benchmarks.peer_prompts capture CORPUS PEERS FOLDER
    stages/python benchmarks.peer_prompts import CORPUS ANSWERS...

`capture` writes aicommits' requests to FOLDER as a batch file, and tracks both tools' mean prompt length.
`import` turns the batch's answers into the corpus's imported system `aicommits`.
The prompts are the tools' own, and are never tracked.
"""

import json
import subprocess
from functools import partial
from itertools import chain, product
from pathlib import Path
from statistics import fmean
from typing import Any

import polars as pl
from tqdm.contrib.concurrent import thread_map

from benchmarks.bench import Bench, bench, serve
from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.models import batch, split_name
from commitwright.models.base import Reply
from commitwright.models.replies import clean
from commitwright.store import Store, fingerprint
from flows.project.params import load
from flows.project.run import Run, cache_folder, command, read_json, write_json

Body = dict[str, Any]

_TOOLS = ("aicommits", "opencommit")
_AICOMMITS_TYPES = {"angular": "conventional", "gitmoji": "gitmoji"}
"""What a user in such a project would set. Any other project gets its default, `plain`."""
_SECONDS_FOR_A_TOOL = 600
_SOURCES_AT_ONCE = 4  # opencommit sleeps between the parts of a large diff
_STREAMING_FIELDS = ("stream", "stream_options")


def capture(run: Run, peers: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    sent: dict[str, dict[str, list[Body]]] = {tool: {} for tool in _TOOLS}
    of_source = partial(_captured, run, peers, Store(folder / "captured.sqlite"))
    captured = thread_map(of_source, _test_commits(run).partition_by("source"), max_workers=_SOURCES_AT_ONCE)
    for tool, commit, requests in chain.from_iterable(captured):
        sent[tool][commit] = requests
    bodies = {
        _request_id(commit): {name: value for name, value in requests[0].items() if name not in _STREAMING_FIELDS}
        for commit, requests in sent["aicommits"].items()
        if requests
    }
    print(batch.write_requests(bodies, folder / f"{run.name}-aicommits.jsonl", _exported()))
    lengths = {tool: {"version": _version(peers, tool), **_lengths(list(sent[tool].values()))} for tool in _TOOLS}
    silent = {tool: [commit for commit, requests in sent[tool].items() if not requests] for tool in _TOOLS}
    write_json(run.metrics("peer_prompts"), {tool: lengths[tool] | {"sent_nothing": silent[tool]} for tool in _TOOLS})
    print(json.dumps(lengths, indent=2))


def import_answers(run: Run, *paths: Path) -> None:
    """A commit for which aicommits sent nothing gets an empty message, as its user would."""
    if "aicommits" not in run.corpus.imported:
        raise CommitwrightError(f"params.yaml: corpora.{run.name}.imported has no `aicommits`")
    replies = {key: reply for path in paths for key, reply in batch.read_answers(path, _exported()).replies.items()}
    silent = read_json(run.metrics("peer_prompts"))["aicommits"]["sent_nothing"]
    replies |= {_request_id(commit): Reply("") for commit in silent}
    commits = _test_commits(run)["id"].to_list()
    if unanswered := [commit for commit in commits if _request_id(commit) not in replies]:
        raise CommitwrightError(f"{len(unanswered)} commits have no answer, such as {unanswered[0]}")
    rows = [{"id": commit, "message": clean(replies[_request_id(commit)].text)} for commit in commits]
    target = Path(run.corpus.imported["aicommits"].file)
    target.parent.mkdir(parents=True, exist_ok=True)
    disk.write(target, "".join(f"{json.dumps(row, ensure_ascii=False)}\n" for row in rows))
    print(f"wrote {len(rows)} messages to {target}")


def _captured(run: Run, peers: str, store: Store, commits: pl.DataFrame) -> list[tuple[str, str, list[Body]]]:
    """Each tool's requests for each commit of one source. They are stored, so a capture that was stopped goes on."""
    received: list[Body] = []

    def answer(request: Body) -> Reply:
        received.append(request)
        return Reply("fix: handle the edge case")

    source, model = commits["source"][0], split_name(run.corpus.model or run.params.writer.model)[1]
    convention, found = run.corpus.sources[source].convention or "", []
    with bench(str(run.repo(source).path), peers, serve(answer), model) as place:
        for (commit, sha), tool in product(commits.select("id", "sha").rows(), _TOOLS):
            key = fingerprint(tool, _version(peers, tool), model, convention, commit)
            if (stored := store.get(key)) is None:
                received.clear()
                place.stage_without_files(sha)
                _run(place, tool, convention)
                store.put([(key, stored := json.dumps(received).encode())])
            found.append((tool, commit, json.loads(stored)))
    return found


def _run(place: Bench, tool: str, convention: str) -> None:
    aicommits = [*place.aicommits, "--type", _AICOMMITS_TYPES.get(convention, "plain")]
    place.message.write_text("")
    subprocess.run(
        aicommits if tool == "aicommits" else place.opencommit,
        cwd=place.clone,
        env=place.env,
        input=b"",
        capture_output=True,
        timeout=_SECONDS_FOR_A_TOOL,
    )


def _lengths(by_commit: list[list[Body]]) -> dict[str, float]:
    """Over the commits with a request. A tool that splits a large diff counts with all its requests together."""
    if not (asked := [requests for requests in by_commit if requests]):
        raise CommitwrightError("a tool sent no request at all: is it installed in that folder?")
    chars = [sum(len(turn["content"]) for body in requests for turn in body["messages"]) for requests in asked]
    return {"commits": len(asked), "requests": sum(map(len, asked)), "mean_prompt_chars": round(fmean(chars))}


def _test_commits(run: Run) -> pl.DataFrame:
    if not (path := run.data("dataset.parquet")).exists():
        raise CommitwrightError(f"there is no {path}: run `stages/python stages.batch export FOLDER {run.name}` first")
    return pl.read_parquet(path, columns=["id", "sha", "repo", "source", "split"]).filter(split="test")


def _request_id(commit: str) -> str:
    return fingerprint("aicommits", commit)


def _version(peers: str, tool: str) -> str:
    return str(read_json(Path(peers, "node_modules", tool, "package.json"))["version"])


def _exported() -> Store:
    return Store(cache_folder() / "exported.sqlite")


def main(action: str = "", corpus: str = "", *arguments: str) -> None:
    params = load()
    if corpus in params.corpora and action == "capture" and len(arguments) == 2:
        capture(Run(corpus, params), arguments[0], Path(arguments[1]))
    elif corpus in params.corpora and action == "import" and arguments:
        import_answers(Run(corpus, params), *map(Path, arguments))
    else:
        raise CommitwrightError("usage: benchmarks.peer_prompts capture CORPUS PEERS FOLDER | import CORPUS ANSWERS...")


if __name__ == "__main__":
    command(main)
