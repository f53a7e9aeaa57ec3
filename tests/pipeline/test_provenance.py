"""run.json says what was really sent. The stages run in this process, without DVC or a Prefect server."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from endpoint import SNAPSHOT, completion, error
from studies import create

from commitwright.engine.inputs import Inputs
from commitwright.errors import CommitwrightError
from flows import generate as flow
from flows.project import params
from flows.project.run import Run, cache_folder, write_json
from stages import batch, generate, judge, report
from stages.inputs_file import Query, write_queries
from stages.system_plan import system_plan

CAPS = {"max_completion_tokens": 40, "max_tokens": 40}


@pytest.fixture(autouse=True)
def assembled(pipeline, endpoint, monkeypatch):
    """A project whose `zero_shot` has its plan and two commits."""
    monkeypatch.chdir(pipeline.path)
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setattr(flow, "in_parallel", lambda name, title, jobs, *_: [job() for job in jobs])
    monkeypatch.setattr(batch, "run_dvc", lambda *targets: None)
    pipeline.configure({"corpora.self.systems": ["zero_shot"], "corpora.self.reference": "zero_shot"})
    run = Run("self", params.load())
    diffs = [f"diff --git a/a.py b/a.py\n@@ -1 +1 @@\n-limit = 0\n+limit = {n}" for n in (1, 2)]
    write_queries(run, "zero_shot", [Query(diff, diff, Inputs((), "angular"), None) for diff in diffs])
    write_json(run.data("plan/systems/zero_shot.json"), system_plan(run, "zero_shot"))
    run.data("predictions/zero_shot")
    yield
    flow.open_replies.cache_clear()
    flow.backend_of.cache_clear()


def recorded():
    run = Run("self", params.load())
    write_json(run.data("plan/systems/zero_shot.json"), system_plan(run, "zero_shot"))
    generate.main(run, "zero_shot")
    found = report.provenance(run)
    return found["settings"]["writer"], found["usage"]["zero_shot"]["replies"]


def no_temperature(body):
    return error(400, param="temperature") if "temperature" in body else "3"


def answer_batch(status, body):
    batch.export_writers(Path("requests.jsonl"), [])
    ids = [json.loads(line)["custom_id"] for line in Path("requests.jsonl").read_text().splitlines()]
    answers = ({"custom_id": key, "response": {"status_code": status, "body": body}} for key in ids)
    Path("answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    batch.import_answers(Path("answers.jsonl"))


def test_a_run_stops_at_a_rejected_setting_and_goes_on_with_null(pipeline, endpoint):
    endpoint.default = no_temperature
    for step in (recorded, recorded, lambda: batch.export_writers(Path("requests.jsonl"), [])):
        with pytest.raises(CommitwrightError, match=r"params\.yaml, set writer\.temperature to null"):
            step()
    pipeline.configure({"writer.temperature": None})
    settings, replies = recorded()
    assert settings["temperature"] is None
    assert replies == [{"answered_by": SNAPSHOT, "sent": {"route": "chat", **CAPS}, "count": 2}]
    endpoint.requests.clear()
    assert (recorded(), endpoint.requests) == ((settings, replies), [])


def test_every_setting_can_be_left_out(pipeline, endpoint):
    pipeline.configure({f"writer.{key}": None for key in ("temperature", "top_p", "max_tokens")})
    endpoint.script = [completion("", "length")]
    assert recorded()[1] == [{"answered_by": SNAPSHOT, "sent": {"route": "chat"}, "count": 3}]
    assert {key for body in endpoint.requests for key in body} == {"model", "messages", "store"}


def test_a_batchs_answers_are_recorded_with_the_exported_settings(endpoint):
    answer_batch(*completion("fix: from the batch")[:2])
    sent = {"route": "chat", "max_completion_tokens": 40, "temperature": 0.0}
    settings, replies = recorded()
    assert (settings["temperature"], replies) == (0, [{"answered_by": SNAPSHOT, "sent": sent, "count": 2}])
    assert endpoint.requests == []


def test_a_batch_that_rejected_a_setting_names_the_key():
    with pytest.raises(CommitwrightError, match=r"writer\.temperature to null"):
        answer_batch(*error(400, param="temperature")[:2])


def test_nothing_is_claimed_for_replies_of_version_0_1_0(request, capsys):
    recorded()
    released = (request.config.rootpath / "tests/models/released/replies.sqlite").as_uri()
    with closing(sqlite3.connect(f"{released}?immutable=1", uri=True)) as old:
        (reply,) = old.execute("SELECT value FROM entries").fetchone()
    with closing(sqlite3.connect(cache_folder() / "replies.sqlite")) as cache, cache:
        cache.execute("UPDATE entries SET value = ?", (reply,))
    settings, replies = recorded()
    assert replies == [{"answered_by": None, "sent": None, "count": 2}]
    assert settings.keys() == {"model", "rendering", "trial_commits", "diff_chars", "repeats"}
    assert "2 cached replies do not say" in capsys.readouterr().out


def test_the_judge_stops_too_and_obeys_null(pipeline, endpoint, capsys):
    create("-n", "1", "--systems", "alpha_system")
    endpoint.default = no_temperature
    with pytest.raises(CommitwrightError, match=r"writer\.temperature to null"):
        judge.main("pilot")
    pipeline.configure({"writer.temperature": None})
    judge.main("pilot")
    assert "model-labelled answers" in capsys.readouterr().out
