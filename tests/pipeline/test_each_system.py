"""The stage `generate` writes again only what is out of date. It runs in this process, without DVC."""

import polars as pl
import pytest

from commitwright.engine.inputs import Inputs
from flows.project import params
from flows.project.run import Run, digest_of, write_json
from stages import each_system
from stages.inputs_file import Query, write_queries
from stages.system_plan import system_plan
from stages.timings import message_seconds

DIFF = "diff --git a/a.py b/a.py\n@@ -1 +1 @@\n-limit = 0\n+limit = 1"


@pytest.fixture
def run(pipeline, monkeypatch):
    monkeypatch.chdir(pipeline.path)
    entries = {"floor": {}, "other": {"method": "floor"}}
    pipeline.configure({"systems": entries, "corpora.self.systems": list(entries), "corpora.self.reference": "floor"})
    run = Run("self", params.load())
    write_json(run.data("plan/history.json"), None)
    for name in entries:
        write_queries(run, name, [Query("a", DIFF, Inputs((), "angular", type="fix"), None)])
        write_json(run.data(f"plan/systems/{name}.json"), system_plan(run, name))
    each_system.main(run)
    return run


@pytest.fixture
def rewritten(run, capsys):
    def again():
        capsys.readouterr()
        each_system.main(run)
        return [line.split()[-1] for line in capsys.readouterr().out.splitlines() if line.startswith("writing")]

    return again


def test_other_inputs_or_other_code_are_written_again(run, rewritten):
    write_queries(run, "other", [Query("a", DIFF, Inputs((), "angular", type="docs"), None)])
    assert rewritten() == ["other"]
    assert pl.read_parquet(run.messages("other"))["message"].to_list() == ["docs: update"]
    write_json(run.data("plan/code/each_system.json"), {"stages/generate.py": "edited"})
    assert rewritten() == ["floor", "other"]


def test_damaged_messages_are_not_kept(run, rewritten):
    run.messages("floor").write_bytes(b"half a file")
    assert rewritten() == ["floor"]


def test_a_system_that_is_no_longer_listed_leaves_nothing(run, rewritten):
    run.corpus.systems.remove("other")
    assert rewritten() == []
    assert [path.name for path in run.data("predictions").iterdir()] == ["floor"]


def test_a_forced_run_writes_everything_again_to_the_same_bytes(run, rewritten):
    before = digest_of(run.data("predictions")), digest_of(run.data("generated.json"))
    assert rewritten() == ["floor", "other"]
    assert (digest_of(run.data("predictions")), digest_of(run.data("generated.json"))) == before
    assert len(message_seconds(run, "floor")) == 1
