"""The rubrics `grade` and `preference`, for people and for the model judge."""

import json
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from endpoint import completion
from studies import HOSTILE, analysed, create, made_up_run, rate, study

from commitwright.evaluation.study.commit_prompt import choice_of, score_of

LETTERS = {"A": "B", "B": "A"}


def run_with_bodies(size):
    run = made_up_run(size)
    for commit in run["commits"]:
        commit["body"] = "The author's reason."
        commit["messages"]["alpha_system"] = f"Subject\n\n- one\n- {commit['messages']['alpha_system']}"
    return run


def messages_in(prompt):
    return dict(re.findall(r"^Message (\w):\n((?:    .*\n|\n)+)", prompt, re.M))


def fair_judge(body):
    prompt = body["messages"][0]["content"]
    good = {letter: text.strip().endswith("good") for letter, text in messages_in(prompt).items()}
    if '"preferred"' in prompt:
        return json.dumps({"preferred": "tie" if "case 1\n" in prompt else max(good, key=good.get)})
    return (
        f"```json\n{json.dumps({at: {'grade': 2 * is_good, 'truth': +is_good} for at, is_good in good.items()})}\n```"
    )


def judged():
    (found,) = analysed()["model_labelled"].values()
    return found


def test_a_grade_is_one_blind_request_a_commit_in_a_balanced_order(model):
    run = run_with_bodies(8)
    run["commits"][2]["diff"] += "\n@@ -9,0 +10,550 @@" + "".join(
        f"\n+line number {number} of a long change" for number in range(550)
    )
    create("--rubric", "grade", run=run)
    model.default = fair_judge
    study("judge", "pilot")
    assert len(model.prompts) == 8
    assert not re.search("alpha_system|handle case|author's reason", "".join(model.prompts))
    assert all("    Subject\n\n    - one\n" in prompt for prompt in model.prompts)
    assert any("number 549 of" in prompt for prompt in model.prompts)
    assert Counter("Subject" in messages_in(prompt)["A"] for prompt in model.prompts) == {True: 4, False: 4}
    grades = judged()["panel"]["grades"]
    assert grades["alpha_system"]["as_is"] == {"value": 1, "ci_low": pytest.approx(0.6756, abs=1e-4), "ci_high": 1}
    assert [grades["beta_system"][name]["value"] for name in ("as_is", "usable", "untrue")] == [0, 0, 1]
    assert re.search(r"Model-labelled.*1\.00 \(0\.68-1\.00\)", study("analyse", "pilot"), re.S)


def test_a_preference_shows_the_real_message_and_counts_ties(model):
    run = run_with_bodies(8)
    run["commits"][3]["messages"] = dict.fromkeys(run["commits"][3]["messages"], "the same")
    create("--rubric", "preference", run=run)
    model.default = fair_judge
    study("judge", "pilot")
    assert len(model.prompts) == 7
    assert all(re.search(r"handle case \d\n\n    The author's reason", prompt) for prompt in model.prompts)
    counts = {"wins": 6, "losses": 0, "ties": 2, "p_value": 2 / 2**6}
    assert judged()["panel"]["preference"] == {"system": "alpha_system", "against": "beta_system", **counts}


@pytest.mark.parametrize("systems", ["alpha_system", "alpha_system,real"])
def test_a_preference_needs_two_systems(systems):
    Path("run.json").write_text(json.dumps(made_up_run()))
    arguments = "--from", "run.json", "--rubric", "preference", "--systems", systems
    assert "between two systems" in study("create", "pilot", *arguments, status=1)


def test_a_model_with_no_endpoint_judges_through_batch_files():
    create("--rubric", "grade")
    judge = "judge", "pilot", "--model", "batch:large"
    assert "--export" in study(*judge, status=1)

    def answer(requests, count):
        asked = [json.loads(line) for line in Path(requests).read_text().splitlines()]
        replies = {one["custom_id"]: completion(fair_judge(one["body"]))[1] for one in asked[:count]}
        lines = [{"custom_id": key, "response": {"status_code": 200, "body": body}} for key, body in replies.items()]
        Path("answers.jsonl").write_text("\n".join(map(json.dumps, lines)))

    assert "wrote 4 requests" in study(*judge, "--export", "first.jsonl")
    answer("first.jsonl", 3)
    assert "wrote 1 requests" in study(*judge, "--import", "answers.jsonl", "--export", "rest.jsonl")
    assert "no ratings yet" in study("analyse", "pilot", status=1)
    answer("rest.jsonl", 1)
    assert "16 model-labelled answers; 0 could not" in study(*judge, "--import", "answers.jsonl")
    assert judged()["panel"]["grades"]["alpha_system"]["usable"]["value"] == 1


def test_an_unreadable_reply_counts_nowhere(model):
    create("--rubric", "grade")
    model.script, model.default = ['{"A": {"grade": 7, "truth": true}, "B": 2}'], fair_judge
    study("judge", "pilot")
    assert (judged()["unreadable"], judged()["panel"]["grades"]["alpha_system"]["n"]) == (4, 3)


def test_no_damaged_reply_is_misread():
    chance = random.Random(0)
    for _ in range(2000):
        reply = 'Here: {"A": {"grade": 2, "truth": 1}, "preferred": "a"} Done.'
        start = chance.randrange(len(reply))
        reply = (
            reply[:start] + chance.choice(["", "{", "}", '"', "[", "\n", "²"]) + reply[start + chance.randrange(9) :]
        )
        assert score_of(reply, "A", "grade") in (2, None)
        assert choice_of(reply, LETTERS) in ("B", None)


def test_a_commit_that_several_people_graded_counts_once():
    key = create("--rubric", "grade")
    files = [
        rate(key, name, lambda item, text, criterion, grade=grade: grade if criterion == "grade" else 1)
        for name, grade in (("Ann", 2), ("Bo", 1), ("Cy", 0))
    ]
    study("add", "pilot", *files)
    found = analysed()["people"]["grades"]["alpha_system"]
    assert [found["n"], *(found[name]["value"] for name in ("as_is", "usable", "untrue"))] == [4, 0, 1, 0]


def test_a_person_sees_whole_messages_and_may_call_a_tie(visit, tmp_path):
    run = run_with_bodies(3)
    run["commits"][0]["body"] = HOSTILE
    run["commits"][2]["messages"] = dict.fromkeys(run["commits"][2]["messages"], "the same")
    key = create("--rubric", "preference", run=run)
    assert "Subject ⏎ ⏎ - one" in Path("studies/pilot/rate.csv").read_text()
    page = visit(tmp_path / "studies/pilot/rate.html")
    page.fill("#name", "Ann")
    page.keyboard.press("Enter")
    for item in key["items"].values():
        assert page.inner_text(".real .message") == item["real"]
        if len(item["messages"]) > 1:
            ours = next(at for at, message in item["messages"].items() if message["systems"] == ["alpha_system"])
            page.keyboard.press("=" if HOSTILE in item["real"] else ours)
        page.keyboard.press("ArrowRight")
    with page.expect_download() as download:
        page.click("#save")
    download.value.save_as("ann.json")
    study("add", "pilot", "ann.json")
    assert "wins 1, losses 0, ties 2" in study("analyse", "pilot")
    assert "wins 1, losses 0, ties 2" in visit(tmp_path / "studies/pilot/analysis.html").inner_text(".preference")
