import json
import re
from pathlib import Path

import pytest
from endpoint import SNAPSHOT, error
from hypothesis import given
from hypothesis import strategies as st
from studies import SYSTEMS, analysed, create, plainly, rate, study

from benchmarks.judge_agreement import measure
from commitwright.changes.diff import parse
from commitwright.evaluation.study import judge
from commitwright.evaluation.study.judge import letter_in, score_in
from commitwright.models import open_backend


def discerning(body):
    """Knows the good message by its text."""
    prompt = body["messages"][0]["content"]
    good = re.search(r"^Message (.): .*good$", prompt, re.M)[1]
    about = re.search(r"About message (.)", prompt)
    return f"Score: {3 if about[1] == good else 0}" if about else f"**{good}**"


def test_the_judge_answers_in_both_orders_and_is_never_pooled_with_people(model):
    key, model.default = create(), discerning
    study("add", "pilot", rate(key, "r1", plainly))
    people = analysed()["people"]
    assert "40 model-labelled answers; 0 could not be read" in study("judge", "pilot")
    assert sum(bool(re.search(r"^Message A: .*good$", prompt, re.M)) for prompt in model.prompts) == 20
    assert sum(prompt.find("\n4 = ") < prompt.find("\n0 = ") for prompt in model.prompts) == 16
    assert not any(name in prompt for name in SYSTEMS for prompt in model.prompts)

    found = analysed()
    (labelled,) = found["model_labelled"].values()
    assert found["people"] == people
    assert labelled["panel"]["scores"]["informativeness"][SYSTEMS[0]]["mean"] == 3
    assert (labelled["panel"]["preferred"][SYSTEMS[0]], labelled["tau_with_people"]) == (1, 1)
    assert "Model-labelled: tiny" in study("analyse", "pilot")
    assert "Model-labelled: tiny" in Path("studies/pilot/analysis.html").read_text()
    (kept,) = Path("studies/pilot/model-labelled").iterdir()
    assert "not a rater's ratings file" in study("add", "pilot", kept, status=1)


def test_a_diff_is_read_once_however_many_questions_show_it(model, monkeypatch):
    read = []
    monkeypatch.setattr(judge, "parse", lambda diff: read.append(diff) or parse(diff))
    judge._described.cache_clear()
    create()
    study("judge", "pilot")
    assert (len(model.prompts), len(read)) == (40, 4)


def test_a_judge_that_favours_the_first_place_favours_no_system(model):
    create()
    model.default = "A"
    study("judge", "pilot")
    (labelled,) = analysed()["model_labelled"].values()
    assert labelled["panel"]["preferred"] == dict.fromkeys(SYSTEMS, 0.5)
    assert labelled["panel"]["agreement"][0]["same_preference"] == 0
    assert (labelled["unreadable"], labelled["panel"]["scores"]["expressiveness"]) == (32, {})


def test_a_failed_run_continues_and_pays_for_nothing_twice(model):
    create("--rubric", "ericommitter", "-n", 1)
    model.script, model.default = ["2"] * 5 + [error(401)] * 15, "7"
    assert "key was rejected" in study("judge", "pilot", status=1)
    model.script, model.requests = [], []
    assert "20 model-labelled answers; 15 could not be read" in study("judge", "pilot")
    study("judge", "pilot")
    assert (len(model.requests), len(list(Path("studies/pilot/model-labelled").iterdir()))) == (15, 1)


@pytest.mark.parametrize(
    ("rejected", "sent", "dropped"),
    [
        ("store", {"max_tokens": 24, "max_completion_tokens": 24, "temperature": 0}, []),
        ("max_tokens", {"max_completion_tokens": 24, "temperature": 0}, []),
        ("temperature", {"max_tokens": 24, "max_completion_tokens": 24}, ["temperature"]),
    ],
)
def test_the_answers_record_what_was_sent_and_a_dropped_setting_is_reported(model, rejected, sent, dropped):
    create("-n", 1)
    model.default = lambda body: error(400, param=rejected) if rejected in body else "2"
    for _ in ("from the server", "from the cache"):
        assert re.findall(r"has rejected `(\w+)`", study("judge", "pilot")) == dropped
    (path,) = Path("studies/pilot/model-labelled").iterdir()
    saved = json.loads(path.read_text())
    assert saved["format"] == 1
    recorded = [(answer["model"], answer["sent"], answer["dropped"]) for answer in saved["answers"]]
    assert recorded == [(SNAPSHOT, {"route": "chat", **sent}, dropped)] * 10


def test_a_model_curates_nothing(model):
    create("--rubric", "curation")
    model.default = "1"
    study("judge", "pilot")
    found = analysed()
    assert (found["people"], found["curation"], len(model.requests)) == (None, None, 8)
    assert not Path("studies/pilot/curated.jsonl").exists()


def test_nothing_is_sent_unless_a_model_is_named(endpoint, monkeypatch):
    create()
    monkeypatch.setenv("OPENAI_BASE_URL", endpoint.url)
    assert "name one with --model" in study("judge", "pilot", status=1)
    assert endpoint.requests == []


@pytest.mark.parametrize(
    ("reply", "score", "letter"),
    [
        ("3", 3, None),
        ("**Score:** 4/4", 4, None),
        ("2 = The gist", 2, None),
        ("Score of message A: 2", 2, None),
        ("The answer is 0.", 0, None),
        ("3.5", None, None),
        ("10", None, None),
        ("0 to 4", None, None),
        ("2-3", None, None),
        ("It changes 2 files", None, None),
        ("b.", None, "B"),
        ("Answer: Message B fits best", None, "B"),
        ("Letter of the best message: B", None, "B"),
        ("A good message says why", None, None),
        ("A and B", None, None),
        ("Message A or B", None, None),
        ("I'm not sure", None, None),
        ("", None, None),
    ],
)
def test_only_a_plain_answer_is_read(reply, score, letter):
    assert (score_in(reply), letter_in(reply)) == (score, letter)


@given(st.integers(0, 9), st.sampled_from(["", " ", "**", "Rating: ", "("]), st.text())
def test_a_reason_after_the_score_changes_nothing(score, lead, reason):
    assert score_in(f"{lead}{score}\n{reason}") == score


def test_the_benchmark_joins_each_reply_to_its_public_rating(public_data, endpoint):
    """A judge that only tells equal texts from unequal ones has to agree in part."""

    def by_equality(body):
        texts = re.search(r"description: (.*)\n\nMessage A: (.*)", body["messages"][0]["content"])
        return "4" if texts[1].split() == texts[2].split() else "0"

    endpoint.default = by_equality
    found = measure(public_data / "metrics/human_ratings.csv", open_backend("tiny", endpoint.url, None), map)
    assert (found["pairs"], found["replies"], found["unreadable"]) == (100, 200, 0)
    assert found["with_people"]["spearman"] > 0.3
    assert json.loads(json.dumps(found, allow_nan=False))["between_orders"]["cohen_kappa"] == 1
