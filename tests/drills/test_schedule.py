"""`make serve`"""

import json
import os
import subprocess
import urllib.request

from projects import wait_for

from flows.ports import free_port, listens

KILLED_ABLATION = """
import os
from flows.project import editing

with editing.changed({"corpora": {"self": {"sources": [{"git": "elsewhere"}]}}}):
    os._exit(0)
"""


def test_the_schedule_picks_up_new_commits(pipeline):
    port = free_port()
    light = {"corpora.self.systems": ["nngen"], "corpora.self.reference": "nngen", "systems": {"nngen": {}}}
    pipeline.configure({**light, "runtime.port": port, "runtime.every_minutes": 0.2})
    pipeline.run("python", "-c", KILLED_ABLATION)

    def finished_runs():
        query = {"flows": {"name": {"any_": ["reproduce"]}}, "flow_runs": {"state": {"type": {"any_": ["COMPLETED"]}}}}
        api, headers = (
            f"http://127.0.0.1:{port}/api",
            {"Content-Type": "application/json", "Prefect-Csrf-Client": "test"},
        )
        headers["Prefect-Csrf-Token"] = json.load(urllib.request.urlopen(f"{api}/csrf-token?client=test"))["token"]
        return json.load(
            urllib.request.urlopen(
                urllib.request.Request(f"{api}/flow_runs/count", json.dumps(query).encode(), headers)
            )
        )

    with subprocess.Popen(
        ["stages/python", "flows.serve"], cwd=pipeline.path, env={**os.environ, **pipeline.env}
    ) as server:
        try:
            assert wait_for(lambda: pipeline.metrics("corpus")["read"]) == 20
            pipeline.source.grow(5, start=20)
            wait_for(lambda: pipeline.metrics("corpus")["read"] == 25 and finished_runs() >= 2)
        finally:
            server.terminate()
    assert pipeline.metrics("corpus")["sources"][0]["commit"] == pipeline.source.head()
    assert not listens(port)
