"""The report of made-up results, in headless Chromium."""

import json
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from studies import HOSTILE, analysed, create, made_up_run, plainly, rate, study

from commitwright.changes.diff import parse, render
from commitwright.conventions import split
from commitwright.errors import CommitwrightError
from commitwright.evaluation import table
from commitwright.evaluation.metrics.statistics import Outcome, measure
from commitwright.evaluation.predictions import Predicted, Predictions
from commitwright.evaluation.report import explorer, glossary
from commitwright.evaluation.report.ablations import ablations_of
from commitwright.evaluation.report.breakdowns import matrix
from commitwright.evaluation.report.page import report
from commitwright.evaluation.report.repositories import shown_names
from commitwright.evaluation.report.results import Cost, Results, RetrievedCommit
from commitwright.evaluation.study.results import read_study_results
from commitwright.evaluation.systems import SYSTEMS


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
    assert cells(page, "#commits .real") == ["fix: handle case 2"]
    page.fill("#search", "F1.js")
    assert page.inner_text("#found") == "0 of 4 commits"
    page.select_option("#repo", "")
    assert cells(page, "#commits .real") == ["fix: handle case 1"]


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


def with_commits(results, change):
    commits = [replace(commit, **change(at, commit)) for at, commit in enumerate(results.predictions.commits)]
    return replace(results, predictions=Predictions("mine", commits), precedents={})


@pytest.mark.parametrize(
    ("leads", "verdict"),
    [
        ([5] * 12, "nngen beats rag, which comes second: a lead of 5.0 points"),
        ([9, -5] * 6, "This run does not show that nngen beats rag, which comes second: a lead of 2.0 points"),
        ([5, -5] * 6, "nngen and rag tie"),
    ],
)
def test_first_place_is_tested_against_second_and_not_against_the_reference(results, shown, leads, verdict):
    each = {"arc_pr_golden": [90] * 12, "nngen": [30 + lead for lead in leads], "rag": [30] * 12, "floor": [1] * 12}
    row, commit = results.statistics["floor"][0], results.predictions.commits[0]
    commits = [replace(commit, commit=str(at), messages=dict.fromkeys(each, "fix: it")) for at in range(12)]
    statistics = {name: [row | {"subject_rouge_l": value} for value in values] for name, values in each.items()}
    scores = {name: scored(sum(values) / 12, p_value=0.009) for name, values in each.items()} | {"floor": scored(1)}
    costs = dict.fromkeys(each, Cost([]))
    page = shown(Results(Predictions("mine", commits), statistics, {"": scores}, "floor", costs, {}))
    assert page.inner_text(".verdict").startswith(verdict)
    assert (
        page.locator(".ranking td", has_text="0.009").first.evaluate("td => getComputedStyle(td).fontWeight") == "400"
    )


def test_the_page_explains_itself_and_invents_no_count(results, shown):
    costs = {
        "floor": Cost([None]),
        "arc_pr": Cost([], {"model": "large", "requests": 4, "prompt_tokens": 0, "completion_tokens": 0}),
        "arc_pr_golden": Cost([None], {"model": "large"}),
    }
    here = with_commits(results, lambda *_: {"repo": "."})
    methods = {"floor": glossary.IMPORTED, "arc_pr": "rag"}
    page = shown(replace(here, costs=costs, methods=methods, revision="c0ffee" * 6, day=date(2025, 3, 4)), width=320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert "4 test commits of mine, scored against what the authors wrote on 2023-11-14" in page.inner_text("header")
    assert "Made on 2025-03-04" in page.inner_text("header") and "revision c0ffeec0ff" in page.inner_text("header")
    assert cells(page, "#repo option") == ["all", "mine"]
    assert cells(page, "#glossary dt") == ["arc_pr_golden", "arc_pr", "floor", "subject ROUGE-L", "BLEU"]
    assert cells(page, "#glossary dd")[1].startswith("This is rag with settings of its own. A model sees the diff")
    assert cells(page, "#cost tbody tr") == [
        "arc_pr_golden (upper bound) not timed unknown unknown unknown unknown large",
        "arc_pr not timed 4 unknown unknown unknown large",
        "floor not timed unknown unknown unknown unknown unknown",
    ]


def test_every_system_and_score_is_in_the_glossary():
    assert [name for name in SYSTEMS if glossary.described(name, name) == glossary.described("new", "new")] == []
    assert glossary.SCORES.keys() >= (table.SCORES | table.SHARES).keys()


@pytest.mark.parametrize(
    ("repos", "names"),
    [
        (["./", "../tool/", "/srv/code/app", "owner/.github"], ["mine", "tool", "app", "owner/.github"]),
        ([".", "..", "~/a/app", "app"], ["mine (.)", "mine (..)", "app (~/a/app)", "app"]),
    ],
)
def test_a_path_is_shown_as_a_name_and_no_two_repositories_share_one(results, repos, names):
    assert list(shown_names(with_commits(results, lambda at, _: {"repo": repos[at]}).predictions).values()) == names


def test_after_back_the_controls_and_the_content_agree(results, shown):
    def state():
        values = [page.input_value(control) for control in ("#metric", "#repo", "#search")]
        metric = page.locator("#breakdowns table:visible").get_attribute("data-metric")
        return values, metric, page.inner_text("#found"), page.inner_text("#commit .real .message")

    page = shown(results)
    page.click("nav a[href='#explorer']")
    page.select_option("#metric", "bleu")
    page.select_option("#repo", "owner/project")
    page.fill("#search", "handle")
    page.locator("#commits button").last.click()
    chosen = (["bleu", "owner/project", "handle"], "bleu", "2 of 4 commits", "fix: handle case 3")
    Path("other.html").write_text("elsewhere")
    page.goto(Path("other.html").resolve().as_uri())
    for step in (page.go_back, page.reload, page.go_back, page.reload):
        step()
        assert state() == chosen
    page.click("#clear")
    assert state() == (["bleu", "", ""], "bleu", "4 of 4 commits", "fix: handle case 0")


@pytest.fixture
def long_diffs(results):
    lines = "".join(f"\n+the line number {number} of a long file" for number in range(400))
    diff = "diff --git a/a.md b/a.md\n@@ -0,0 +1,402 @@\n+early{0}" + lines + "\n+late{0}"
    body = "Why.\n" * 60
    return with_commits(results, lambda at, _: {"diff": diff.format(at), "commit": f"{at}a" * 20, "body": body})


def is_in_view(locator):
    box = locator.bounding_box()
    return box["y"] >= locator.page.locator("nav").bounding_box()["height"] and box["y"] + box["height"] <= 800


@pytest.mark.parametrize("width", [320, 1280])
def test_choosing_a_commit_shows_its_messages_by_pointer_and_by_keyboard(long_diffs, shown, width):
    page = shown(long_diffs, width=width)
    messages = page.locator("#commit .messages")
    if width > 320:  # there the list stays in view while a diff is read
        page.locator("#commit .line").nth(200).scroll_into_view_if_needed()
    page.locator("#commits button").nth(1).click()
    assert is_in_view(messages) and "case 1" in messages.inner_text()
    page.keyboard.press("ArrowDown")
    assert is_in_view(messages.locator(".marked")) and is_in_view(page.locator("#commits button:focus"))
    for key in ("Enter", "Tab"):
        page.keyboard.press(key)
        assert page.locator("#commit:focus").count() == 1 and "case 2" in messages.inner_text()
        page.locator("#commit .line").nth(200).scroll_into_view_if_needed()
        page.keyboard.press("Escape")
        assert is_in_view(page.locator("#commits [aria-current=true]:focus"))


def test_search_finds_a_whole_id_and_text_in_the_diff_even_past_its_cut(long_diffs, shown):
    page = shown(long_diffs)
    for text, number in (("1A" * 20, 1), ("early2", 2), ("late3 long", 3)):
        page.fill("#search", text)
        assert cells(page, "#commits .real") == [f"fix: handle case {number}"]
    assert "late3" not in page.inner_text("#commit")


def test_worst_first_shows_and_marks_that_systems_messages(results, shown):
    page = shown(results)
    page.select_option("#order", "1")
    assert cells(page, "#commits .marked")[-1] == "fix: handle case 3"
    page.select_option("#system", label="floor")
    assert all(text.endswith("poor") for text in cells(page, "#commits .marked"))
    assert cells(page, "#commit .marked > :first-child") == ["floor"]
    page.click("#clear")
    assert (cells(page, "#commit .marked > :first-child"), page.input_value("#order")) == (["arc_pr"], "0")
