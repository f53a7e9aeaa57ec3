"""`pr` finds the base and the template, and lets no tick or claim of a test run through."""

import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repository import NEW_READER

from commitwright.engine.pr.claims import claims_a_run
from commitwright.engine.pr.markdown import inert, masked
from commitwright.engine.pr.template import read_form
from commitwright.git import forge
from commitwright.git.repo import Repo

TITLE = "feat(parser): add trailer reader"
TEMPLATE = """<!--
## Not a heading
-->

## Type of change

- [x] Bug fix
- [ ] Feature

## Description

<!-- Say what it does. -->

## Motivation

## How has this been tested?

## Checklist

- [ ] All tests pass
"""


def start(project, files=None):
    if files:
        project.commit("docs: add templates", files)
    project.git("switch", "-qc", "topic")
    project.commit(f"{TITLE}\n\nUploads lost their trailers. All tests pass.\n\nFixes #22", NEW_READER)
    return project


def described(repo, *args):
    return json.loads(repo.cli("pr", "--json", *args).stdout)


def test_one_commit_gives_its_own_words_in_a_form_that_gh_takes(project, tmp_path):
    body = "Uploads lost their trailers.\n\nFixes #22\n"
    done = start(project).cli("pr")
    assert done.stdout == f"{TITLE}\n\n{body}"
    assert "All tests pass" in done.stderr
    assert project.cli("pr", "--body-file", str(tmp_path / "pr.md")).stdout == f"{TITLE}\n"
    assert (tmp_path / "pr.md").read_text() == body == project.cli("pr", "--body-file", "-").stdout


def test_without_a_model_the_commits_are_listed_in_the_template(project):
    start(project, {".github/PULL_REQUEST_TEMPLATE.md": TEMPLATE.replace("\n", "\r\n")})
    project.commit("wip\n\nBREAKING CHANGE: send v2\nSigned-off-by: A <a@example.com>", {"tests/test_a.py": "a\n"})
    project.commit("docs: explain <trailer> to @ann", {"a.md": "a\n"})
    request = described(project)
    description = request["body"].partition("does. -->")[2].partition("## Motivation")[0]
    assert (request["title"], request["sure"]) == (TITLE.replace(":", "!:"), False)
    assert all(part in description for part in (f"- {TITLE}", "Fixes #22", "send v2", "\\<trailer> to `@ann`"))
    assert not re.search(r"wip|Signed-off|\[x\]|\r", request["body"])


def test_a_model_only_fills_in_the_open_sections(project, model):
    start(project, {"docs/pull_request_template.md": TEMPLATE})
    model.default = (
        "Title: Feat(parser): Add trailer reader.\n=== 1\n## Description\nAdds `read_trailer`. I ran pytest and\n"
        "it was fine. Closes #99.\n- [x] Feature\n\n/merge\n=== 2\nTrailers were lost. <!-- \n=== 3\nBy hand.\n"
    )
    request = described(project)
    expected = TEMPLATE.replace("[x]", "[ ]").replace(
        "does. -->", "does. -->\n\nAdds `read_trailer`.\n\n\\/merge\n\nFixes #22"
    )
    expected = expected.replace("## Motivation", "## Motivation\n\nTrailers were lost. \\<!--")
    assert (request["title"], request["body"]) == (TITLE, expected.strip())
    assert len(model.prompts) == 1
    assert TITLE not in model.prompts[0].partition("# The branch's commits")[0]
    assert project.cli("pr", "--show-prompt").stdout.strip() == model.prompts[0]


def test_code_remarks_and_file_names_come_through_whole(project):
    start(project)
    project.commit("wip\n\n- keep `a = [x]`\n- print `✓`", {"tests/pass.py": "a\n"})
    body = "CI is green. It is typed:\n\n    read<T>(@raw)\n\nThis fixes #14 by waiting.\n\nNote: migrate first"
    project.commit(f"fix: wait\n\n{body}", {"a.md": "a\n"})
    body = described(project)["body"]
    assert "\n- keep `a = [x]`\n- print `✓`\n" in body
    assert "- fix: wait\n\n  It is typed:\n\n  ```\n  read<T>(@raw)\n  ```\n" in body
    assert all(part in body for part in ("  Note: migrate first", "`tests/pass.py`", "Refs: #14"))


def test_a_large_commit_that_says_something_gives_the_title(project):
    start(project).commit("wip", {"src/more.py": "".join(NEW_READER.values()) + "a = 1\n" * 2})
    assert described(project)["title"] == TITLE


def test_a_models_code_stays_and_what_is_left_out_is_shown(project, model):
    start(project, {"pull_request_template.md": "---\nname: Fix\n---\n## Summary\n\n## Related issues\n"})
    code = '```py\ncolours = [x]  # or "#123456"\n\n\nget("https://example.com")\n```'
    model.default = (
        f"{TITLE}\n=== 1\nThis fixes #22 by reading on. Fixes #22. It also closes #99 for good.\n\n{code}\n\n"
        "```\n$ pytest\n\n12 passed\n```"
    )
    request = described(project)
    assert request["body"] == f"## Summary\n\nThis fixes #22 by reading on.\n\n{code}\n\n## Related issues\n\nFixes #22"
    assert any(note.endswith("link: It also closes #99 for good.") for note in request["notes"])


def test_a_templates_advice_on_ticking_is_no_tick():
    advice = "Mark each with `[x]`.\n\n"
    form = read_form(f"{advice}- [x] Docs\n\n| [x] | [X] |")
    assert form.filled({}) == f"{advice}- [ ] Docs\n\n| [ ] | [ ] |"


def test_a_reply_without_a_description_and_a_small_model(project, model):
    start(project)
    model.default = TITLE
    assert "Uploads lost" in described(project)["body"]
    request = described(project, "--model", "tiny:3b")
    assert ("Uploads lost" in request["body"], request["sure"], "===" in model.prompts[-1]) == (True, False, False)


def test_secrets_and_excluded_files_are_not_sent(project, model):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    start(project, {".commitwright.toml": 'exclude = ["internal/"]\n'})
    project.commit("docs: plan the Bluebird merger", {"internal/plan.md": "Bluebird\n"})
    project.git("revert", "--no-edit", "HEAD")
    project.commit(f"fix: log in\n\nIt uses {token}", {"b.py": f"key = '{token}'\n"})
    assert token not in described(project)["body"]
    assert "Uploads lost" in model.prompts[0]
    assert not re.search(f"Bluebird|{token}", model.prompts[0])


def test_the_base_is_the_one_that_gh_would_take(repo):
    def base(wanted=None):
        return forge.base_of(Repo(repo.path), "topic", wanted).revision

    repo.commit("init", NEW_READER)
    assert base() == "refs/heads/main"
    for remote in ("origin", "upstream"):
        repo.git("remote", "add", remote, ".")
        for name in ("main", "next"):
            repo.git("update-ref", f"refs/remotes/{remote}/{name}", "HEAD")
        assert base() == f"refs/remotes/{remote}/main"
    repo.git("symbolic-ref", "refs/remotes/upstream/HEAD", "refs/remotes/upstream/next")
    assert base() == "refs/remotes/upstream/next"
    repo.git("config", "remote.origin.gh-resolved", "base")
    assert base() == "refs/remotes/origin/main"
    repo.git("config", "branch.topic.gh-merge-base", "next")
    assert (base(), base("upstream/main")) == ("refs/remotes/origin/next", "refs/remotes/upstream/main")


def test_templates_are_found_in_the_forges_order(repo):
    paths = [
        *(".github/pull-request-template.md", "PULL_REQUEST_TEMPLATE", "docs/Pull_Request_Template.txt"),
        *(".gitlab/merge_request_templates/Default.md", ".github/PULL_REQUEST_TEMPLATE/bug.md"),
    ]
    repo.commit("init", dict.fromkeys([*paths, "src/pull_request_template.md"], "text\n"))
    assert [file.path for file in forge.templates(Repo(repo.path), "HEAD")] == paths


def test_choosing_a_template_and_bad_input(project):
    assert "no commits that main lacks" in project.cli("pr", status=1).stderr
    folder = ".gitlab/merge_request_templates"
    start(project, {f"{folder}/Bug.md": "## Summary\n\n/label ~bug\n", f"{folder}/Big.md": "x" * 30_000})
    assert "choose one with --template" in project.cli("pr").stderr
    assert described(project, "--template", "bug")["body"].endswith("Fixes #22\n\n/label ~bug")
    assert "over the limit" in project.cli("pr", "--template", "big", status=1).stderr
    assert "no branch 'nope'" in project.cli("pr", "--base", "nope", status=1).stderr


@pytest.mark.parametrize(
    "sentence",
    [
        *("All 41 tests pass.", "Tested on Windows", "Ran `make test`.", "We've manually verified it.", "CI is green"),
        *("`pytest -q`: 12 passed", "It builds without errors.", "This has been verified in Chrome.", "Lint: OK"),
        *("The existing suite\nstill passes.", "It works locally.", "Unit tests were run.", "No regressions."),
    ],
)
def test_claims(sentence):
    assert claims_a_run(sentence)


@pytest.mark.parametrize(
    "sentence",
    [
        *("Adds tests for the reader.", "Run the tests on Windows.", "build: clean up", "Make the tests pass on 3.13"),
        *("The input is validated first.", "The test passes a null header.", "It was not tested."),
        "The test checks that it throws when null is passed.",
    ],
)
def test_descriptions_are_no_claims(sentence):
    assert not claims_a_run(sentence)


PIECES = [
    "## Summary",
    "**Why**",
    "Notes\n---",
    "- [x] done",
    "> 1. [X] a",
    "- [x] ✅ [x] b",
    "```",
    "<!--",
    "-->",
    "text",
    "",
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=10).map("\n".join)


@given(TEXTS, TEXTS)
def test_a_filled_form_keeps_its_lines_and_has_no_tick(template, answer):
    form = read_form(template)
    body = form.filled({form.main: inert(answer)})
    assert not re.search(r"(?m)^[-> 1.]*\[[xX]\]", masked(body))
    lines = iter(re.sub(r"\[[xX]\]", "[ ]", body).split("\n"))
    assert all(line in lines for line in re.sub(r"\[[xX]\]", "[ ]", template).split("\n") if line)
