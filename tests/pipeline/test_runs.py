"""The pipeline under real DVC, Prefect and LanceDB, with a real encoder and embedder."""

import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing

import polars as pl
import pytest
from endpoint import completion, error
from repository import NEW_READER

import commitwright

SYSTEMS = ["floor", "nngen", "zero_shot", "rag", "arc_pr", "arc_pr_golden", "eri_lexical"]


@pytest.fixture(scope="module")
def built(shared_pipeline):
    """One whole run from twenty commits, committed. Its tests each start from that commit."""
    pipeline = shared_pipeline
    pipeline.endpoint.script = ["", "I cannot help with that.", completion("fix: cut of", "length")]
    pipeline.first_output = pipeline.run("stages/python", "flows.reproduce")
    pipeline.git("add", "-A")
    pipeline.git("commit", "-qm", "chore: first run")
    return pipeline


@pytest.fixture
def ran(built):
    built.endpoint.requests.clear()
    yield built
    built.git("reset", "-q", "--hard")
    built.dvc("checkout", "--force", "--quiet")


def test_a_run_gives_scores_and_says_that_they_are_a_smoke_test(built):
    scores = built.metrics("scores")
    assert list(scores) == SYSTEMS
    for name, system in scores.items():
        assert system["n"] == 4
        for metric in ("bleu", "b_norm", "rouge_l", "subject_rouge_l"):
            assert system[metric]["ci_low"] <= system[metric]["value"] <= system[metric]["ci_high"]
            assert ("p_value" in system[metric]) == (name != "arc_pr")
    assert scores["arc_pr_golden"]["match_accuracy"]["value"] == 1
    assert "arc_pr_golden (upper bound)" in built.first_output
    assert "the what/why step of the pool's filter is off" in built.first_output
    assert "only a smoke test" in built.first_output
    assert "is empty" not in built.first_output
    assert built.metrics("corpus")["kept"] == {"test": 4, "train": 14, "valid": 2}
    assert all("macro_f1" in built.metrics("classifier")[name]["test"] for name in ("linear", "encoder"))
    usage = built.metrics("run")["usage"]["zero_shot"]
    assert [usage[key] for key in ("empty", "refused", "cut_off", "prompt_tokens")] == [1, 1, 1, 400]


def test_a_built_system_can_write_for_a_staged_change(ran, project):
    shutil.rmtree(ran.path / "data/self/index")  # as after `dvc pull`
    project.append(NEW_READER)
    options = ("--build", str(ran.path / "data/self"), "--model", "tiny")
    described = project.described("--system", "arc_pr", *options, env=ran.env)
    assert described["message"] == ran.endpoint.default
    assert (
        f"Its commit message: {described['precedents'][0]['message']}\n\nType of the new change: feat"
        in ran.endpoint.prompts[0]
    )


def test_only_what_a_change_touches_reruns(ran):
    ran.configure({"runtime.concurrency": 2})
    for name in ("cli/suggest.py", "engine/session.py", "engine/repair.py"):
        with (ran.path / "src/commitwright" / name).open("a") as file:
            file.write("# An edit to the command.\n")
    assert ran.stages_run(ran.dvc("repro")) == []

    (ran.path / "src/commitwright/prompts/rag.chat.txt").write_text("Like $example_message, describe $diff")
    ran.endpoint.delay, ran.endpoint.most_active = 0.3, 0
    ran.endpoint.script = ["fix: answered", "fix: answered", error(401), error(401)]
    failed = ran.run("stages/python", "flows.reproduce", status=1)
    assert "the API key was rejected" in failed
    assert "Traceback" not in failed
    assert (ran.stages_run(failed), ran.endpoint.most_active) == (["generate@self"], 2)
    assert re.findall(r"writing with (\w+)", failed) == ["rag"]

    ran.endpoint.requests.clear()
    assert ran.stages_run(ran.run("stages/python", "flows.reproduce")) == [
        "generate@self",
        "score@self",
        "report@self",
        "grade@self",
    ]
    assert len(ran.endpoint.requests) == 2


def test_a_rerun_with_nothing_to_do_starts_no_prefect_and_restores_the_page(ran):
    (ran.path / "data/self/report.html").unlink()
    output = ran.run("stages/python", "flows.reproduce", PYTHONPROFILEIMPORTTIME="1")
    assert not re.search(r"\| +(prefect|torch)$", output, re.M)
    assert (ran.stages_run(output), ran.git("status", "--porcelain")) == ([], "")
    assert "arc_pr_golden" in (ran.path / "data/self/report.html").read_text()


def test_results_that_are_made_again_leave_the_tree_clean(ran):
    ran.dvc("repro", "--force", "--single-item", "retrieve_dense", "retrieve_eri", "generate", "score", "report")
    assert ran.git("status", "--porcelain") == ""


def test_a_batch_answered_elsewhere_stands_in_for_the_endpoint(ran, tmp_path):
    ran.configure({"systems.zero_shot": {"chat": str(tmp_path / "prompt.txt")}})
    (tmp_path / "prompt.txt").write_text("For a batch: $diff")
    ran.run("stages/python", "stages.batch", "export", tmp_path / "requests.jsonl")
    requests = [json.loads(line) for line in (tmp_path / "requests.jsonl").read_text().splitlines()]
    assert [request["body"]["messages"][0]["content"][:11] for request in requests] == ["For a batch"] * 4
    assert "File exists" in ran.run("stages/python", "stages.batch", "export", tmp_path / "requests.jsonl", status=1)
    assert "line 1" in ran.run("stages/python", "stages.batch", "import", tmp_path / "requests.jsonl", status=1)

    responses = [None, *[{"status_code": 200, "body": completion("fix: from the batch")[1]}] * 3]
    answers = [
        {"custom_id": asked["custom_id"], "response": got} for asked, got in zip(requests, responses, strict=True)
    ]
    (tmp_path / "answers.jsonl").write_text("\n".join(map(json.dumps, reversed(answers))))
    assert "imported 3 answers; 1" in ran.run("stages/python", "stages.batch", "import", tmp_path / "answers.jsonl")
    ran.dvc("repro", "generate@self")
    assert len(ran.endpoint.requests) == 1
    messages = pl.read_parquet(ran.path / "data/self/predictions/zero_shot/messages.parquet")["message"]
    assert messages.to_list() == [ran.endpoint.default, *["fix: from the batch"] * 3]


def test_score_gives_what_the_pipeline_tracks(ran):
    commits = json.loads((ran.path / "data/self/predictions.json").read_text())["commits"]
    messages, diffs = [commit["messages"]["nngen"] for commit in commits], [commit["diff"] for commit in commits]
    scores = commitwright.score(
        messages, [f"{commit['real']} (#12)\n\nAcked-by: Bo" for commit in commits], diffs=diffs
    )
    tracked = ran.metrics("scores")["nngen"]
    assert tracked.keys() - scores.keys() == {"match_accuracy"}
    for name in scores.keys() - {"n"}:
        assert scores[name] == {key: value for key, value in tracked[name].items() if key != "p_value"}


def test_two_experiments_are_compared(ran):
    output = ran.dvc("exp", "run", "-S", "classifier.use=encoder")
    assert not {"finetune@self", "embed@self"} & set(ran.stages_run(output))
    assert re.findall(r"writing with (\w+)", output) == ["arc_pr"]
    assert re.search(r"summary.json +arc_pr.match_accuracy +1.0 +0\.\d+ +-0", ran.dvc("metrics", "diff"))


def test_a_replay_corpus_sends_and_gives_what_the_command_does_and_switching_back_reruns_nothing(ran, project):
    ran.configure(
        {
            "corpora.replay.sources": [{"git": str(project.path)}],
            "corpora.replay.split": {"by": "replay", "test": 6, "valid": 2},
            "corpora.replay.systems": ["floor", "nngen", "draft", "commitwright"],
            "corpora.replay.reference": "draft",
        }
    )
    ran.run("stages/python", "flows.reproduce", "replay")
    by_pipeline = list(ran.endpoint.requests)
    by_command = json.loads(project.cli("eval", "-n", "6", "--json", "--model", "tiny", env=ran.env).stdout)["scores"]
    for system, scores in ran.metrics("scores", "replay").items():
        assert scores["rouge_l"]["value"] == by_command[system]["rouge_l"]["value"]
    project.git("reset", "--soft", "HEAD^")
    project.suggest("--model", "tiny", env=ran.env)
    assert ran.endpoint.requests[-1] in by_pipeline
    assert ran.stages_run(ran.dvc("repro")) == []


def test_a_run_is_shown_then_judged_and_shown_again(ran, visit, request):
    page = visit(ran.path / "data/self/report.html")
    assert page.inner_text("#found") == "4 of 4 commits"
    assert "not timed" not in page.inner_text("#cost")
    assert "encoder classifier" in page.inner_text("#confusion")
    assert "Its diff" in page.inner_text("#commit")

    plots = json.loads(ran.dvc("plots", "show", "--json"))["data"]
    (ranking,) = plots["data/self/plots/ranking.json"]
    drawn = [row["subject_rouge_l"] for row in ranking["content"]["data"]["values"]]
    assert drawn == [scores["subject_rouge_l"]["value"] for scores in ran.metrics("scores").values()]
    assert {"data/self/plots/confusion.json", "data/self/plots/charts/by-type.svg"} <= plots.keys()

    request.addfinalizer(lambda: ran.git("clean", "-fdq", "metrics"))
    study = (sys.executable, "-m", "commitwright", "study")
    ran.run(*study, "create", "pilot", "--from", "data/self", "-n", "1", "--systems", "floor")
    ran.endpoint.script = ["3", "3", "3", "none"]
    assert "4 model-labelled answers; 1 could not" in ran.run("stages/python", "stages.judge", "pilot", "judge")
    assert {asked["model"] for asked in ran.endpoint.requests} == {"judge"}
    ran.run(*study, "analyse", "pilot")
    assert ran.stages_run(ran.dvc("repro", "report@self")) == ["report@self"]
    page.reload()
    assert page.inner_text("#studies h4").startswith("Model-labelled: judge")

    with closing(sqlite3.connect(ran.path / ".prefect/prefect.db")) as prefect:
        (table,) = prefect.execute("SELECT data FROM artifact WHERE key = 'scores-self'").fetchone()
        assert ("generate pilot, model-labelled",) in prefect.execute("SELECT name FROM flow_run")
    assert "| arc_pr_golden (upper bound) |" in table
