import csv
import json
from pathlib import Path

import pytest
from studies import SYSTEMS, analysed, create, made_up_run, plainly, rate, study

OWN = 'title = "Mine"\n[criteria.tone]\nquestion = "Polite?"\nlevels.1 = "No"\nlevels.2 = "Yes"\n'


def test_what_raters_get_is_the_same_whichever_system_wrote_which():
    swapped = made_up_run(40)
    for commit in swapped["commits"]:
        commit["messages"] = dict(zip(SYSTEMS, reversed(commit["messages"].values()), strict=True))
    key = create(run=made_up_run(40))
    create(name="swapped", run=swapped)
    for name in ("rate.html", "rate.csv"):
        sent = Path("studies/pilot", name).read_text()
        assert sent == Path("studies/swapped", name).read_text()
        assert not any(word in sent for word in (*SYSTEMS, "owner/project", "0" * 30, "handle case"))
    assert 10 < sum(item["messages"]["A"]["systems"] == [SYSTEMS[0]] for item in key["items"].values()) < 30


def test_the_seed_picks_the_commits():
    def commits(name, *options):
        return [item["commit"] for item in create(*options, name=name, run=made_up_run(60))["items"].values()]

    assert len(first := commits("first")) == 50
    assert commits("again", "-n", 5) == first[:5] != commits("other", "-n", 5, "--seed", 1)


def test_equal_messages_are_rated_once_and_share_the_preference():
    run = made_up_run()
    for commit in run["commits"]:
        commit["messages"]["twin"] = commit["messages"][SYSTEMS[0]]
    key = create(run=run)
    assert {len(item["messages"]) for item in key["items"].values()} == {2}
    study("add", "studies/pilot/", rate(key, "r1", plainly))
    people = analysed()["people"]
    assert people["preferred"] == {SYSTEMS[0]: 0.5, SYSTEMS[1]: 0, "twin": 0.5}
    assert people["scores"]["expressiveness"]["twin"]["mean"] == 4


@pytest.mark.parametrize("separator", [",", ";"])
def test_no_cell_of_the_sheet_is_a_formula(separator):
    run = made_up_run(5)
    for commit, start in zip(run["commits"][1:], ("+", "-", "@", "\t="), strict=True):
        commit["messages"][SYSTEMS[0]] = f"{start}SUM(A1)"
    create(run=run)
    with Path("studies/pilot/rate.csv").open(encoding="utf-8-sig") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert sum("SUM(A1)" in cell for cell in cells) == 4
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)


def test_a_rubric_of_ones_own_is_kept_with_the_study():
    Path("own.toml").write_text(OWN, encoding="utf-8-sig")
    key = create("--rubric", "own.toml", "--systems", f"real, {SYSTEMS[0]}")
    Path("own.toml").unlink()
    study("add", "pilot", rate(key, "r1", lambda _, text, __: 1 + text.startswith("fix")))
    scores = analysed()["people"]["scores"]["tone"]
    assert (scores["real"]["mean"], scores[SYSTEMS[0]]["mean"]) == (2, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OWN.replace("levels.2", "levels.3"), "criteria.tone: the levels should be two or more numbers in a row"),
        (OWN.replace("question", "questoin"), "criteria.tone.questoin: unknown key"),
        (OWN.replace("tone", "item"), "cannot be called 'item'"),
        (OWN.replace("tone", "Tone"), "criteria.Tone: a criterion's name"),
        (OWN.replace('"Mine"', "Mine"), "line 1"),
    ],
)
def test_a_faulty_rubric_is_named(text, message):
    create()
    Path("own.toml").write_text(text)
    assert message in study("create", "second", "--from", "run.json", "--rubric", "own.toml", status=1)
    assert not Path("studies/second").exists()


def test_mistakes_in_creating_are_named():
    create()
    Path("metrics/studies").mkdir(parents=True)
    Path("metrics/studies/cloned.json").touch()
    Path("large.json").write_text(json.dumps(made_up_run(2001)))
    for arguments, message in [
        ("pilot --from run.json", "never overwritten"),
        ("cloned --from run.json", "cloned.json exists"),
        ("../up --from run.json", "letters, digits"),
        ("new --from .", "has no predictions.json"),
        ("new --from studies/pilot/study.json", "is not a run's predictions"),
        ("new --from run.json --systems alpha", "no system 'alpha'; choose from alpha_system, beta_system, real"),
        ("new --from run.json --rubric theses", "choose from curation, ericommitter, grade, preference"),
        ("new --from large.json --rubric curation", "limit of 2000"),
    ]:
        assert message in study("create", *arguments.split(), status=1)
    assert "choose from pilot" in study("analyse", "pliot", status=1)
    assert "no ratings yet" in study("analyse", "pilot", status=1)
