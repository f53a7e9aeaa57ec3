"""The estimate, the spending cap, repeats and the claims. The stages run in this process, without DVC or Prefect."""

import itertools
import json
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import polars as pl
import pytest
from endpoint import SNAPSHOT, completion, error

from commitwright.engine.example import Example
from commitwright.engine.inputs import Inputs
from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.evaluation.metrics.aggregate import aggregate
from commitwright.evaluation.table import score_table
from flows import generate as flow
from flows import spending
from flows.project import params
from flows.project.run import Run, write_json
from stages import batch, claims, estimate, generate, preset, results, score
from stages.inputs_file import Query, write_queries
from stages.system_plan import system_plan

COMMITS = 30
DIFFS = [f"diff --git a/a.py b/a.py\n@@ -1 +1 @@\n-    limit = 0\n+    limit = {n + 1}" for n in range(COMMITS)]
REAL = "fix: raise the limit"
PRICE_OF_A_REPLY = 0.114
"""The test's endpoint counts 100 tokens in and 7 out."""


@pytest.fixture(autouse=True)
def in_process(pipeline, endpoint, monkeypatch):
    def on_threads(name, title, jobs, threads, *_):
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(lambda job: job(), jobs))

    monkeypatch.chdir(pipeline.path)
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    monkeypatch.setattr(flow, "in_parallel", on_threads)
    monkeypatch.setattr(score.wordnet, "load", lambda: None)
    for module in (batch, estimate):
        monkeypatch.setattr(module, "run_dvc", lambda *targets: None)
    pipeline.configure(
        {
            "corpora.self.systems": ["zero_shot"],
            "corpora.self.reference": "zero_shot",
            "runtime.prices": {"tiny": {"input": 1000, "output": 2000}},
        }
    )
    yield
    flow.open_replies.cache_clear()
    flow.backend_of.cache_clear()


def assembled(diffs=DIFFS):
    """A run as far as `assemble` takes it."""
    run = Run("self", params.load())
    inputs = Inputs((), "angular", "fix", examples=(Example("example", "fix: set it", "fix", diffs[-1]),))
    for name in run.corpus.systems:
        write_queries(run, name, [Query(f"a/b@{n}", diff, inputs, None) for n, diff in enumerate(diffs)])
        write_json(run.data(f"plan/systems/{name}.json"), system_plan(run, name))
        run.data(f"predictions/{name}")
    write_json(run.data("plan/history.json"), None)
    same = {"repo": "a/b", "time": 0, "message": REAL, "body": "", "source": 0, "group": "", "split": "test"}
    rows = [{"id": f"a/b@{n}", "sha": str(n), "diff": diff, **same} for n, diff in enumerate(diffs)]
    pl.DataFrame(rows).write_parquet(run.data("dataset.parquet"))
    return run


def estimated(capsys):
    assembled()
    estimate.main()
    printed = capsys.readouterr().out
    rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in printed.splitlines() if line[:1] == "|")
    return {row[0]: row[2:] for row in rows}, printed


def answer_batch(export, reply):
    (folder := Path(export.__name__)).mkdir()
    export(folder, [])
    asked = [json.loads(line) for path in sorted(folder.iterdir()) for line in path.read_text().splitlines()]
    bodies = [completion(reply(request["body"]["messages"][0]["content"]))[1] for request in asked]
    answers = (
        {"custom_id": request["custom_id"], "response": {"status_code": 200, "body": body}}
        for request, body in zip(asked, bodies, strict=True)
    )
    Path("answers.jsonl").write_text("\n".join(map(json.dumps, answers)))
    batch.import_answers(Path("answers.jsonl"))
    return asked


def test_the_estimate_sends_nothing_and_counts_what_a_run_then_sends(pipeline, endpoint, capsys):
    pipeline.configure({"writer.repeats": 2, "writer.temperature": 0.8, "runtime.spending_cap": 1})
    rows, printed = estimated(capsys)
    requests, read, written, price = (float(cell.replace(",", "")) for cell in rows["total"])
    assert (endpoint.requests, requests, written) == ([], 2 * COMMITS, 2 * COMMITS * 40)
    assert price == pytest.approx((read + 2 * written) / 1000)
    assert "may stop at it" in printed

    pipeline.configure({"runtime.spending_cap": None})
    generate.main(assembled(), "zero_shot")
    assert len(endpoint.requests) == requests
    assert 2 < sum(map(len, endpoint.prompts)) / read < 4
    assert estimated(capsys)[0]["total"] == ["0", "0", "0", "0.0000"]


def test_the_estimate_counts_the_judge_and_calls_no_unknown_price_zero(pipeline, endpoint, capsys):
    pipeline.configure(
        {"corpora.self.systems": ["zero_shot", "rag"], "corpora.self.judge": {"model": "wise", "against": "rag"}}
    )
    rows, printed = estimated(capsys)
    assert [rows[f"self, judge's {rubric}"][0] for rubric in ("grade", "preference")] == [str(COMMITS)] * 2
    assert (rows["total"][-1], endpoint.requests) == ("?", [])
    assert "no price for 'wise'" in printed


def test_the_estimate_says_what_the_cap_will_not_hold_and_where_it_will_stop(pipeline, capsys):
    prices = {"batch:large": {"input": 1000, "output": 2000}}
    pipeline.configure({"writer.model": "batch:large", "runtime.prices": prices, "runtime.spending_cap": 1})
    rows, printed = estimated(capsys)
    assert float(rows["total"][-1]) > 1
    assert "does not cover a batch" in printed and "may stop" not in printed
    pipeline.configure({"writer.model": "tiny"})
    assert "stops at a model that has no price" in estimated(capsys)[1]


def test_the_estimate_counts_the_requests_for_a_program_without_running_it(pipeline, capsys):
    pipeline.configure({"writer.model": "command:false"})
    assert estimated(capsys)[0]["total"][0] == str(COMMITS)


def test_a_cap_stops_parallel_requests_and_the_run_resumes_without_paying_twice(pipeline, endpoint):
    pipeline.configure({"runtime.spending_cap": 1})
    for _ in range(2):
        with pytest.raises(CommitwrightError, match=r"raise runtime\.spending_cap"):
            generate.main(assembled(), "zero_shot")
        assert 0 < spending.spent() == pytest.approx(PRICE_OF_A_REPLY * len(endpoint.requests))
        assert spending.spent() <= 1
    pipeline.configure({"runtime.spending_cap": 10})
    generate.main(assembled(), "zero_shot")
    assert len(endpoint.requests) == COMMITS


def test_a_cap_needs_a_price_and_a_failed_request_costs_nothing(pipeline, endpoint):
    endpoint.default = error(401)
    with pytest.raises(CommitwrightError, match="key was rejected"):
        generate.main(assembled(), "zero_shot")
    assert spending.spent() == 0
    endpoint.requests.clear()
    pipeline.configure({"runtime.spending_cap": 1, "runtime.prices": {}})
    with pytest.raises(CommitwrightError, match=r"runtime\.prices has no 'tiny'"):
        generate.main(assembled(), "zero_shot")
    assert endpoint.requests == []


def test_repeats_keep_the_first_replies_and_report_their_spread(pipeline, endpoint):
    pipeline.configure({"corpora.self.writer": {"temperature": 0.8}})
    endpoint.default = f"Here is the message:\n`{REAL}`"
    generate.main(assembled(), "zero_shot")
    pipeline.configure({"corpora.self.writer.repeats": 2})
    endpoint.default = "fix: something else"
    generate.main(run := assembled(), "zero_shot")
    assert [body["temperature"] for body in endpoint.requests] == [0.8] * 2 * COMMITS

    score.main(run)
    scores = aggregate(pl.read_parquet(run.data("statistics.parquet")).to_dicts())
    assert scores["subject_rouge_l"]["value"] == 100
    assert scores["subject_rouge_l"]["repeats"] == {"values": [100, 0], "mean": 50, "sd": 70.7107}
    assert re.search(r"zero_shot +\| 2 +\| 50\.0 \(70\.7\)", score_table({"zero_shot": scores}))

    usage = json.loads(run.data("predictions/zero_shot/usage.json").read_text())
    reported = results._of_one_repeat(usage, pl.read_parquet(run.messages("zero_shot")))
    assert (usage["requests"], reported["requests"]) == (2 * COMMITS, COMMITS)
    assert (reported["prompt_tokens"], reported["completion_tokens"]) == (100 * COMMITS, 7 * COMMITS)

    lines = list(map(json.loads, run.data("predictions/zero_shot/transcript.jsonl").read_text().splitlines()))
    assert [line["repeat"] for line in lines] == [1] * COMMITS + [2] * COMMITS
    (first,) = lines[0]["exchanges"]
    assert (lines[0]["message"], first["answered_by"]) == (REAL, SNAPSHOT)
    assert first["reply"].startswith("Here is")
    assert DIFFS[0] in first["prompt"] and first["prompt"] in endpoint.prompts


def test_each_repeat_of_a_batch_model_is_exported_and_tracked(pipeline):
    pipeline.configure({"writer.model": "batch:large", "writer.temperature": 1, "writer.repeats": 2})
    run, numbers = assembled(DIFFS[:2]), itertools.count()
    assert len(answer_batch(batch.export_writers, lambda prompt: f"fix: draw {next(numbers)}")) == 4
    generate.main(run, "zero_shot")
    Path(".cache").rename("lost")
    flow.open_replies.cache_clear()
    flow.backend_of.cache_clear()
    generate.main(run, "zero_shot")
    written = pl.read_parquet(run.messages("zero_shot")).select("message", "further_messages").rows()
    assert written == [("fix: draw 0", ["fix: draw 2"]), ("fix: draw 1", ["fix: draw 3"])]


@pytest.mark.parametrize("name", ["thesis", "ericommitter"])
def test_under_a_preset_the_diffs_are_whole_and_no_prompt_adds_to_its_paper(pipeline, endpoint, name):
    systems = ["zero_shot", "rag", "arc_pr", "eri_zero_shot", "eri_lexical", "zero_shot_format"]
    preset.main(name)
    pipeline.configure({"writer.model": "tiny", "systems": {s: {} for s in systems}, "corpora.self.systems": systems})
    long = "diff --git a/a.py b/a.py\n@@ -0,0 +1,900 @@" + "".join(f"\n+        size_{n} = 1" for n in range(900))
    run = assembled([long])
    for system in systems:
        generate.main(run, system)
    prompts = dict(zip(systems, endpoint.prompts, strict=True))
    assert [prompts[system].count(long) for system in ("zero_shot", "rag", "arc_pr", "eri_lexical")] == [1, 2, 2, 2]
    assert [system for system in systems if re.search("scope|why|one.line", prompts[system])] == ["zero_shot_format"]


def test_claims_are_decided_from_scores_and_one_rating_request_for_each_commit(pipeline, capsys):
    systems = {"arc_pr": {}, "rag": {}, "zero_shot": {}, "race": {"method": "zero_shot_format"}}
    pipeline.configure(
        {
            "writer.model": "batch:large",
            "systems": systems,
            "corpora.self.systems": list(systems),
            "corpora.self.claims": {"paper": "thesis", "judge": "batch:large"},
        }
    )
    with pytest.raises(CommitwrightError, match="make repro CORPUS=self"):
        claims.main("self")

    def write(prompt):
        return "chore: whatever" if "scope" in prompt or ("Earlier" in prompt and "Type of" not in prompt) else REAL

    def judge(prompt):
        good, bad = "AB" if f"Message A:\n    {REAL}" in prompt else "BA"
        scores = {good: {"expressiveness": 3, "informativeness": 4}, bad: {"expressiveness": 3, "informativeness": 0}}
        return json.dumps(scores | {"preferred": good})

    run = assembled()
    answer_batch(batch.export_writers, write)
    for system in systems:
        generate.main(run, system)
    score.main(run)
    predictions = estimate._stand_ins(run)
    for commit in predictions.commits:
        commit.messages.update(arc_pr=REAL, race="chore: whatever")
    run.data("predictions.json").write_text(documents.as_json(predictions))
    with pytest.raises(CommitwrightError, match="make batch-export-judge CORPUS=self"):
        claims.main("self")
    assert len(answer_batch(batch.export_judge, judge)) == COMMITS
    claims.main("self")

    found = pipeline.metrics("claims")
    decided = {claim["text"]: claim for claim in found["claims"]}
    assert decided["ARC-PR beats RAG without the prefix too"]["verdict"] == "holds"
    assert decided["RAG beats zero-shot"]["verdict"] == "does not hold"
    assert decided["ARC-PR beats zero-shot"]["verdict"] == "undecided"
    assert decided["The true type improves RAG"]["verdict"] == "not measured"
    rated = decided["Raters put ARC-PR above RACE"]
    assert [measure["verdict"] for measure in rated["measures"].values()] == ["undecided", "holds", "holds"]
    assert (rated["verdict"], found["ratings"]["unreadable"]) == ("undecided", 0)
    assert re.search(r"`informativeness` +\| 3\.50 / 2\.51 +\| 4\.00 / 0\.00 +\| \+4\.00", capsys.readouterr().out)
    assert "limit" not in json.dumps(found) + Path("metrics/self/answers/judge.thesis.json").read_text()
