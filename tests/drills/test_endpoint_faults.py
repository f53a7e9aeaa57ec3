"""Generation for 2,000 commits, against an endpoint that takes 200 ms and often fails."""

import random
import re
import threading
from collections import Counter

import polars as pl
import pytest
from endpoint import Endpoint, error
from projects import copy_project
from repository import PERSON

AT_ONCE = 32
GENERATE = ("stages/python", "stages.generate", "self", "zero_shot")


@pytest.fixture(scope="module")
def ready(tmp_path_factory, prefect_server, request):
    with Endpoint() as endpoint:
        pipeline = copy_project(request.config.rootpath, tmp_path_factory.mktemp("faults"), endpoint.url)
        pipeline.source.extend((f"fix: case {n}", {f"f{n % 50}.py": f"case = {n}\n"}, PERSON) for n in range(2480))
        only = {"corpora.self.systems": ["zero_shot"], "corpora.self.reference": "zero_shot"}
        pipeline.configure({**only, "corpora.self.split.test": 0.8, "runtime.concurrency": AT_ONCE})
        pipeline.env |= prefect_server
        for stage in ("resolve", "collect", "prepare", "assemble"):
            pipeline.run("stages/python", f"stages.{stage}", "self")
        pipeline.endpoint, endpoint.delay = endpoint, 0.2
        yield pipeline


def added_in(text):
    return "fix: " + re.findall(r"^\+(.+)", text, re.M)[-1].strip()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [(error(401), "the API key was rejected"), (error(429, code="insufficient_quota"), "the quota is exhausted")],
)
def test_a_lasting_fault_stops_the_run_at_its_first_requests(ready, answer, cause):
    ready.endpoint.requests.clear()
    ready.endpoint.default = answer
    output = ready.run(*GENERATE, status=1)
    assert cause in output
    assert "Traceback" not in output
    assert len(ready.endpoint.requests) <= AT_ONCE


def test_no_commit_is_lost_repeated_or_misaligned(ready, request):
    endpoint, chance, over = ready.endpoint, random.Random(0), threading.Event()
    request.addfinalizer(over.set)
    faults = {
        "busy": lambda: error(429, {"Retry-After": "1"}),
        "down": lambda: error(500),
        "dropped": lambda: endpoint.DROP,
        "stalled": lambda: over.wait() and endpoint.DROP,
        "broken": lambda: (200, b'{"choices": [{"mess', {}),
    }
    met, answered = Counter(), []

    def answer(body):
        if chance.random() < 0.2:
            fault = chance.choice(list(faults))
            met[fault] += 1
            return faults[fault]()
        answered.append(body["messages"][0]["content"])
        return added_in(answered[-1])

    endpoint.default = answer
    ready.run(*GENERATE)
    inputs = pl.read_parquet(ready.path / "data/self/inputs/zero_shot.parquet").filter(pl.col("answer").is_null())
    written = pl.read_parquet(ready.path / "data/self/predictions/zero_shot/messages.parquet")
    assert written.select("id", "message").rows() == [
        (key, added_in(diff)) for key, diff in inputs["id", "diff"].rows()
    ]
    assert len(answered) == len(set(answered)) == 2000
    assert min(met[fault] for fault in faults) > 50
