"""The report of made-up results, in headless Chromium."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from studies import HOSTILE, analysed, create, made_up_run, plainly, rate, study

from commitwright.changes.diff import parse, render
from commitwright.conventions import split
from commitwright.errors import CommitwrightError
from commitwright.evaluation.metrics.statistics import Outcome, measure
from commitwright.evaluation.predictions import Predicted, Predictions
from commitwright.evaluation.report import explorer
from commitwright.evaluation.report.ablations import ablations_of
from commitwright.evaluation.report.breakdowns import matrix
from commitwright.evaluation.report.page import report
from commitwright.evaluation.report.results import Cost, Results, RetrievedCommit
from commitwright.evaluation.study.results import read_study_results


def scored(value, **more):
    score = {"value": value, "ci_low": value - 1, "ci_high": value + 1, **more}
    return {"n": 4, "subject_rouge_l": score, "bleu": score}


SCORES = {"floor": scored(3, p_value=0.001), "arc_pr": scored(20), "arc_pr_golden": scored(30, p_value=0.2)}


@pytest.fixture
def results(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    commits = []
    for at, commit in enumerate(made_up_run()["commits"]):
        good, poor = commit["messages"].values()
        messages = {"floor": poor, "arc_pr": commit["real"] if at == 3 else good, "arc_pr_golden": "fix: handle it"}
        commits.append(Predicted(**commit | {"messages": messages, "repo": HOSTILE if at < 2 else "owner/project"}))

    def row(commit, system):
        labels = {"group": "", "true_type": "fix", "type": split(commit.messages[system], "angular").type}
        return labels | measure(Outcome(commit.messages[system], commit.real, "angular", ""), None)

    usage = {"model": "tiny", "requests": 4, "prompt_tokens": 400, "completion_tokens": 28}
    costs = {
        "floor": Cost([0.0] * 4),
        "arc_pr": Cost([9.0, 0.2, 0.3, None], usage),
        "arc_pr_golden": Cost([None], usage),
    }
    statistics = {system: [row(commit, system) for commit in commits] for system in SCORES}
    precedents = {commits[0].id: [RetrievedCommit("arc_pr", HOSTILE, commits[1].diff)]}
    return Results(Predictions("mine", commits), statistics, {"": SCORES}, "arc_pr", costs, precedents)


@pytest.fixture
def shown(visit):
    def show(results, **options):
        Path("report.html").write_text(report(results).html, encoding="utf-8")
        return visit(Path("report.html"), **options)

    return show


def cells(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def test_systems_are_ranked_with_their_bounds_and_costs(results, shown):
    page = shown(results)
    assert cells(page, ".ranking tbody tr") == [
        "arc_pr_golden upper bound 30.0 29.0\u201331.0 0.200 30.0 29.0\u201331.0",
        "1arc_pr 20.0 19.0\u201321.0 reference 20.0 19.0\u201321.0",
        "2floor baseline 3.0* 2.0\u20134.0 0.001 3.0* 2.0\u20134.0",
    ]
    assert cells(page, "#cost tbody tr") == [
        "arc_pr_golden (upper bound) not timed 4 100 7 428 tiny",
        "arc_pr 300 4 100 7 428 tiny",
        "floor <1 0 0 0 0 none",
    ]
    assert "only a smoke test" in page.inner_text("#ranking")
    assert page.locator("#ablations, #studies").count() == 0
    page.select_option("#metric", "type_accuracy")
    assert cells(page, "#breakdowns table:visible tbody tr") == [
        f"{HOSTILE} 2 1.00 0.00 0.00",
        "owner/project 2 1.00 0.50 0.00",
    ]
    assert cells(page, "#confusion .note")[1:] == ["100% right", "25% right", "0% right"]
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")


def test_the_explorer_filters_and_keeps_text_as_text(results, shown):
    page = shown(results, width=360)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.locator("#commit .message").all_text_contents().count(HOSTILE) == 1
    assert page.locator("#commit .line.added").all_text_contents() == [f"+{HOSTILE}"] * 2
    assert (
        page.locator(".line.added").first.evaluate("line => getComputedStyle(line).backgroundColor")
        == "rgb(223, 247, 229)"
    )
    page.select_option("#order", "-1")
    assert page.inner_text("#commit .real .message") == "fix: handle case 3"
    page.select_option("#fault", "wrongType")
    page.select_option("#repo", "owner/project")
    assert cells(page, "#commits .message") == ["fix: handle case 2"]
    page.fill("#search", "F1.js")
    assert page.inner_text("#found") == "0 of 4 commits"
    page.select_option("#repo", "")
    assert cells(page, "#commits .message") == ["fix: handle case 1"]


def test_both_pages_say_what_is_cut_or_withheld(results, shown, visit):
    large = "diff --git a/a.py b/a.py\n@@ -0,0 +1,421 @@" + f"\n+{'word ' * 25}" * 421
    diff = render(parse(f"{large}\ndiff --git a/.env b/.env\n@@ -0,0 +1,20 @@" + "\n+A=opensesame" * 20))
    commits = [replace(commit, diff=diff) for commit in results.predictions.commits]
    create(run={"corpus": "mine", "commits": list(map(vars, commits))})
    in_report = shown(replace(results, predictions=Predictions("mine", commits), precedents={}))
    for_raters = visit(Path("studies/pilot/rate.html"))
    for_raters.fill("#name", "r1")
    for_raters.keyboard.press("Enter")
    for page in (in_report, for_raters):
        assert page.locator(".diff summary span").all_text_contents() == ["+421 \u22120", "+20 \u22120"]
        assert page.locator(".diff .note").all_text_contents() == [
            "The rest of this file's change is not shown.",
            "This file's content is withheld, because it may hold secrets.",
        ]


def test_ablations_and_studies_of_the_corpus_are_drawn(results, shown):
    runs = {"500": SCORES, HOSTILE: {"rag": scored(5)}}
    Path("metrics/ablations").mkdir(parents=True)
    for name, corpus in (("chunks", "mine"), ("elsewhere", "other")):
        Path(f"metrics/ablations/{name}.json").write_text(
            json.dumps({"corpus": corpus, "parameter": "size", "runs": runs})
        )
    run = {"corpus": "mine", "commits": [vars(commit) for commit in results.predictions.commits]}
    key = create("--rubric", "curation", name="clean", run=run)
    study("add", "clean", *(rate(key, name, lambda _, text, __: int("3" in text)) for name in ("r1", "r2")))
    study("add", "pilot", rate(create(), "r1", plainly))
    assert analysed(name="clean")["curation"] and analysed()["people"]

    whole = replace(results, ablations=ablations_of("mine"), studies=read_study_results("mine"))
    page = shown(whole)
    assert {"ablation-chunks", "study-pilot-1-people"} <= report(whole).charts.keys()
    assert cells(page, "#ablations tbody th") == ["500", HOSTILE]
    assert "keeps 1 of 4 commits" in page.inner_text("#studies")
    assert cells(page, "#breakdowns table:visible tbody tr")[-2] == "kept 1 40.0 100.0 33.3"
    assert cells(page, "section:has-text('rated an earlier run') h2") == ["Study pilot"]
    assert page.evaluate("[...document.images].every((image) => image.naturalWidth > 0)")

    Path("metrics/ablations/chunks.json").write_text('{"corpus": "mine", "runs": {}}')
    with pytest.raises(CommitwrightError, match=r"chunks\.json is not an ablation: parameter: this key is missing"):
        ablations_of("mine")


def test_equal_results_give_an_equal_page_and_a_large_run_is_sampled(results, monkeypatch):
    first = report(results)
    assert first == report(results)
    assert not any("script>" in chart.svg for chart in first.charts.values())
    monkeypatch.setattr(explorer, "MAX_COMMITS", 2)
    assert "An even sample of 2 of the 4 commits" in report(results).html


def test_made_up_types_share_a_column():
    found = matrix({"fix": {"fix": 2, "fixed": 1, "mend": 1, "none": 1}, "docs": {"fix": 3}})
    assert (found.columns, found.accuracy) == (["docs", "fix", "none", "(others)"], 0.25)
    assert found.rows["fix"] == {"fix": 2, "(others)": 2, "none": 1}
