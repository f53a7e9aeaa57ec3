import json

from studies import HOSTILE


def test_eval_gives_the_report_and_a_run_to_study(project, model, visit):
    project.commit("feat(cache): add the first list", {"private/list.txt": "confidential words\n", "a.txt": "a\n"})
    project.commit(
        f"fix(cache): {HOSTILE}", {"private/list.txt": "confidential words\n" * 2, "a.txt": f"a\n{HOSTILE}\n"}
    )
    (project.path / ".commitwright.toml").write_text('exclude = ["private/"]\n')
    printed = project.cli("eval", "-n", "4", "--json", "--html").stdout
    report = project.path / "commitwright-report.html"
    assert "confidential" not in report.read_text() + printed

    page = visit(report)
    draft = page.locator(".ranking tr", has_text="draft").inner_text()
    assert f"{json.loads(printed)['scores']['draft']['subject_rouge_l']['value']:.1f}" in draft
    assert page.locator("#cost tr", has_text="recent").inner_text().split()[2:] == ["4", "100", "7", "428", "tiny"]
    page.fill("#search", "alert(1)")
    assert page.inner_text("#commit .real .message") == f"fix(cache): {HOSTILE}"
    assert "same files" in page.inner_text("#commit")

    (project.path / "run.json").write_text(printed)
    assert "4 commits" in project.cli("study", "create", "pilot", "--from", "run.json").stdout
    assert "studies" not in project.git("status", "--short")


def test_one_untyped_commit_and_a_foreign_file_among_the_studies_still_give_a_page(repo):
    repo.commit("Start the notes", {"metrics/studies/trial.json": "[]"})
    (repo.path / "page.html").write_text('<meta name="generator" content="Commitwright">')
    assert "shows no studies" in repo.cli("eval", "--html", "page.html").stderr
    page = (repo.path / "page.html").read_text()
    assert "Start the notes" in page
    assert 'id="confusion"' not in page


def test_a_page_that_cannot_be_written_is_refused_before_any_request(project, model):
    before = (project.path / "docs/cache.md").read_text()
    assert "no earlier report" in project.cli("eval", "--html", "docs/cache.md", status=2).stderr
    assert "no folder" in project.cli("eval", "--html", "absent/report.html", status=2).stderr
    assert ((project.path / "docs/cache.md").read_text(), model.requests) == (before, [])


def test_a_judge_is_sent_nothing_unless_it_is_named_and_then_both_results_are_shown(project, model):
    project.commit("fix(cache): keep it\n\nIt was lost.\n\nAcked-by: Bo <bo@example.org>", {"a.txt": "a\n"})

    def answer(body):
        if body["model"] != "judge":
            return f"fix(cache): guard entry {len(body['messages'][0]['content'])}\n\nIt was empty."
        return json.dumps({"preferred": "tie", **{letter: {"grade": 1, "truth": 1} for letter in "ABCDE"}})

    model.default = answer
    run = json.loads(project.cli("eval", "-n", "2", "--json").stdout)
    assert "judged" not in run
    assert {request["model"] for request in model.requests} == {"tiny"}
    assert run["commits"][-1]["body"] == "It was lost."
    assert run["commits"][-1]["messages"]["recent"].endswith("\n\nIt was empty.")
    assert run["scores"]["recent"]["body_accuracy"]["value"] == 0.5

    printed = project.cli("eval", "-n", "2", "--judge", "judge", "--html").stdout
    assert "subject ROUGE-L" in printed
    assert "Model-labelled: judge" in printed
    assert "commitwright over recent: wins 0, losses 0, ties 2" in printed
    assert sum(request["model"] == "judge" for request in model.requests) == 4
    assert "bo@example.org" not in "".join(model.prompts)
    assert "commitwright over recent" in (project.path / "commitwright-report.html").read_text()


def test_a_judge_that_fails_leaves_the_scores(project):
    done = project.cli("eval", "-n", "2", "--judge", "batch:large", status=1)
    assert "subject ROUGE-L" in done.stdout
    assert "no endpoint" in done.stderr
