"""The options of `suggest`, and the commands `commit`, `init`, `check`, `eval` and `doctor`."""

import json

import pytest
from endpoint import error
from repository import NEW_READER, PERSON

DRAFT = "feat(parser): add read_trailer"


@pytest.fixture
def ready(project):
    project.append(NEW_READER)
    return project


def test_stdout_holds_the_message_alone(ready):
    done = ready.cli("suggest")
    assert done.stdout.startswith(DRAFT)
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


def test_a_warm_draft_imports_nothing_heavy(ready):
    imported = ready.cli("suggest", env={"PYTHONPROFILEIMPORTTIME": "1"}).stderr.split()
    assert "sqlite3" in imported
    assert not {"numpy", "sklearn", "openai", "pydantic", "detect_secrets", "torch", "yaml"} & set(imported)


def test_several_candidates_come_from_one_request(ready, model):
    model.default = "1. feat(parser): read trailers\n2. feat(parser): support trailers\n"
    first, second = ready.suggest("-n", "3").split("\n")
    assert (first, second) == ("feat(parser): read trailers", "feat(parser): support trailers")
    assert len(model.requests) == 1


def test_hint_body_and_language_reach_the_model(ready, model):
    model.default = "feat(parser): Trailer lesen\n\nClients brauchen sie."
    assert ready.suggest("--hint", "clients need them", "--body", "--language", "German").endswith(
        "\n\nClients brauchen sie."
    )
    assert all(text in model.prompts[0] for text in ("clients need them", "Write in German", "short body"))
    assert "Write in हिन्दी" in ready.suggest("--language", "हिन्दी", "--show-prompt")


def test_the_draft_uses_a_hint_and_writes_a_body(ready):
    assert ready.suggest("--hint", "support chunked uploads") == "feat(parser): support chunked uploads"
    assert ready.suggest("--hint", "Uploads were failing.").endswith("\n\nUploads were failing.")
    assert "\n\n- src/parser.py: add read_trailer" in ready.suggest("--body")


def test_a_range_a_file_and_stdin_give_what_staging_gives(ready, tmp_path):
    expected, patch = ready.suggest(), ready.git("diff", "--cached") + "\n"
    (tmp_path / "change.diff").write_bytes(b"\xef\xbb\xbf" + patch.replace("\n", "\r\n").encode())
    assert ready.suggest("--diff", str(tmp_path / "change.diff")) == expected
    assert ready.suggest("--diff", "-", input=ready.git("diff", "--cached", "--color=always")) == expected
    assert ready.suggest("--diff", "-", input=patch, cwd="..").startswith("feat: add read_trailer")
    ready.git("commit", "-qm", "wip")
    assert ready.suggest("--range", "HEAD~1..HEAD") == ready.suggest("--range", "HEAD") == expected
    assert "found no diff" in ready.cli("suggest", "--diff", "-", input="hello", status=1).stderr
    assert "no commit 'nowhere'" in ready.cli("suggest", "--range", "nowhere..", status=1).stderr


def test_other_systems_can_be_picked(ready):
    assert ready.suggest("--system", "floor") == "feat(parser): update"
    assert "needs a model" in ready.cli("suggest", "--system", "recent", status=1).stderr
    assert "make repro" in ready.cli("suggest", "--system", "arc_pr", status=1).stderr


def test_a_real_local_model_writes_a_valid_message(ready):
    message = ready.suggest("--model", "local:HuggingFaceTB/SmolLM2-135M-Instruct")
    assert message.startswith("feat(parser): ")
    ready.cli("check", "-", input=message)


def test_commit_passes_flags_to_git_and_stages_nothing(ready):
    (ready.path / "docs/cache.md").write_text("unstaged\n")
    ready.cli("commit", "--yes", "--", "--signoff", "--author", "Other <other@example.com>")
    assert ready.last_message().startswith(DRAFT)
    assert "Signed-off-by" in ready.last_message()
    assert ready.git("status", "--short") == "M docs/cache.md"
    assert "leave it out" in ready.cli("commit", "--yes", "--", "-am", "x", status=1).stderr
    ready.cli("commit", "--yes", "--", "-a")
    assert ready.last_message().startswith("docs(cache)")


def test_commit_can_edit_choose_regenerate_and_cancel(ready, model):
    head = ready.head()
    model.default = "feat: read trailers\nfeat: support trailers"
    for answers in ("c\n", ""):
        ready.cli("commit", input=answers, status=1)
    assert ready.head() == head
    for answers, expected in (("o\n2\na\n", "feat: support trailers"), ("e\n", "feat: parse trailers")):
        ready.cli("commit", input=answers, env={"GIT_EDITOR": "sed -i s/read/parse/"})
        assert ready.last_message() == expected
        ready.git("reset", "--soft", head)
    model.script = ["feat: read trailers", "feat: trailers"]
    ready.cli("commit", input="r\nshorter please\n\n")
    assert ready.last_message() == "feat: trailers"
    assert "shorter please" in model.prompts[-1]


def test_a_message_survives_a_rejected_commit(ready):
    gate = ready.path / ".git/hooks/pre-commit"
    gate.write_text("#!/bin/sh\nexit 1\n")
    gate.chmod(0o755)
    done = ready.cli("commit", input="e\n", env={"GIT_EDITOR": "echo 'feat: my own words' >"}, status=1)
    assert "git commit --edit --file" in done.stderr
    gate.unlink()
    ready.cli("commit", "--yes")
    assert ready.last_message() == "feat: my own words"


def test_init_names_its_default_and_replaces_no_stated_convention_with_it(repo):
    assert 'convention = "angular"' in repo.cli("init").stderr
    repo.cli("init")
    repo.cli("init", "--convention", "bracketed")
    assert "pass --convention" in repo.cli("init", status=1).stderr
    assert (repo.path / ".commitwright.toml").read_text().startswith('convention = "bracketed"\n')


def test_init_overrides_detection_and_rules_give_the_type(repo):
    repo.grow(30, "{Subject}")
    (repo.path / ".commitwright.toml").write_text('convention = "free" # ours\nmax_length = 60\n')
    repo.cli("init", "--convention", "angular")
    assert (repo.path / ".commitwright.toml").read_text() == 'convention = "angular" # ours\nmax_length = 60\n'
    for name, kind in (
        ("docs/new.md", "docs"),
        ("tests/test_new.py", "test"),
        (".github/workflows/a.yml", "ci"),
        ("new.py", "feat"),
    ):
        repo.stage({name: "x = 1\n"})
        assert repo.suggest().startswith(f"{kind}: add ")
        repo.git("reset", "-q")


@pytest.mark.parametrize(
    ("message", "problem"),
    [
        ("fix(parser): accept it\r\n\r\nBecause.\r\n# a comment\r\n", None),
        ("\ufeff\nfeat!: drop it\n", None),
        ("Merge branch 'side'", None),
        ("Accept it", "should be type(scope): subject"),
        ("fxi: accept it", "the type 'fxi'"),
        ("fix: accept it\nno gap", "second line"),
        ("fix: " + "long " * 30, "the limit is 100"),
        ("# only a comment", "empty"),
    ],
)
def test_check_on_a_message(project, message, problem):
    (project.path / "message").write_bytes(message.encode())
    assert (problem or "") in project.cli("check", "message", status=int(bool(problem))).stderr


def test_check_on_a_range_names_the_commit(project):
    project.cli("check", "--range", "HEAD~20..HEAD")
    bad = project.commit("Did things", NEW_READER)
    assert project.cli("check", "HEAD~20..HEAD", status=1).stderr.startswith(f"{bad[:8]} 'Did things': ")


def test_eval_scores_baselines_and_shows_messages_side_by_side(project, model):
    report = json.loads(project.cli("eval", "-n", "8", "--json").stdout)
    assert list(report["scores"]) == ["floor", "nngen", "draft", "recent", "commitwright"]
    assert report["scores"]["draft"]["n"] == 8
    assert report["scores"]["draft"]["prefix_accuracy"]["value"] == 1
    assert report["commits"][-1]["real"] == project.last_message()
    text = project.cli("eval", "-n", "3", "--model", "none").stdout
    assert f"real   {project.last_message()}" in text
    assert "smoke test" in text


def test_doctor_says_where_settings_come_from(project, model, tmp_path):
    (tmp_path / "commitwright").mkdir()
    (tmp_path / "commitwright/config.toml").write_text('timeout = 7\nmodel = "other"\nmax_length = 50\n')
    (project.path / ".commitwright.toml").write_text("max_length = 60\n")
    report = project.cli("doctor", env={"XDG_CONFIG_HOME": str(tmp_path), "OPENAI_API_KEY": "hidden"}).stdout
    for text in (
        "tiny  (COMMITWRIGHT_MODEL)",
        "config.toml)",
        "60  (.commitwright.toml)",
        "angular",
        "60 of the newest 60",
        "answers",
    ):
        assert text in report
    assert "hidden" not in report
    assert "FAILS" in project.cli("doctor", "--model", "typo", env={"OPENAI_BASE_URL": ""}, status=1).stdout


def test_a_failing_model_fails_suggest(ready, model):
    model.default = error(404, code="model_not_found")
    assert "the model is unknown" in ready.cli("suggest", status=1).stderr


def test_a_young_history_without_docs_still_gets_the_docs_type(repo):
    repo.extend((f"{('feat', 'fix')[n % 2]}: part {n}", {"a.py": f"x = {n}\n"}, PERSON) for n in range(24))
    repo.stage({"README.md": "# Widgets\n"})
    assert repo.suggest().startswith("docs: ")
