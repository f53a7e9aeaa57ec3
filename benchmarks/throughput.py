"""Generation for 2,000 commits against an endpoint that takes 200 ms, as a share of what the concurrency allows."""

import time

from benchmarks.bench import serve
from benchmarks.timing import record
from benchmarks.workspace import made_up_chronicle, workspace
from commitwright.models.base import Reply
from flows.project.run import command

_COMMITS, _SECONDS = 2000, 0.2
_CORPUS = {"filters": {}, "split": {"test": 0.8}, "systems": ["zero_shot"], "reference": "zero_shot"}


def main() -> None:
    arrivals, report = [], {}

    def answer(_: object) -> Reply:
        arrivals.append(time.perf_counter())
        time.sleep(_SECONDS)
        return Reply("fix: handle the edge case")

    with workspace(OPENAI_BASE_URL=serve(answer, at_once=True)) as place:
        corpus = _CORPUS | {"sources": [made_up_chronicle(place.folder / "commits.jsonl", _COMMITS * 5 // 4)]}
        for concurrency in (8, 32):
            name = f"at_{concurrency}"
            place.select(name, corpus, backend={"model": "steady"}, runtime={"concurrency": concurrency})
            for stage in ("resolve", "collect", "prepare", "assemble"):
                place.run(stage, name)
            arrivals.clear()
            whole = place.run("generate", name, "zero_shot").seconds
            least = len(arrivals) * _SECONDS / concurrency
            shares = {"whole_stage": least / whole, "while_asking": least / (arrivals[-1] + _SECONDS - arrivals[0])}
            report[name] = {"requests": len(arrivals), "seconds": whole} | {k: round(v, 3) for k, v in shares.items()}
    record("throughput", report)


if __name__ == "__main__":
    command(main)
