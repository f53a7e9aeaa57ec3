"""Changes and repositories that break other tools."""

import os
import resource

import pytest
from repository import NEW_READER, Repository

FIX = "def total(items):\n    if not items:\n        return 0\n    return sum(items)\n"


def test_a_large_data_file_does_not_crowd_out_the_fix(repo, model):
    repo.commit("feat: add totals", {"total.py": "def total(items):\n    return sum(items)\n"})
    repo.stage({"total.py": FIX, "rows.csv": "".join(f"{n},value\n" for n in range(450_000))})
    repo.suggest()
    (prompt,) = model.prompts
    assert "+    if not items:" in prompt
    assert "rows.csv" in prompt
    assert len(prompt) < 4500


def test_many_small_files_are_summarised_by_folder(repo, model):
    repo.stage({f"src/{'abc'[n % 3]}/module_{n}.py": f"VALUE = {n}\n" for n in range(120)})
    assert "\n" not in repo.suggest()
    (prompt,) = model.prompts
    assert "more files in src/a/" in prompt
    assert repo.suggest("--model", "none") == "feat: add 120 files in src"
    assert len(prompt) < 4500


def test_text_outside_ascii_stays_within_a_small_context(repo, model):
    repo.stage({"guide.md": "漢字の説明をここに書きます。これは長い文章です。\n" * 900})
    assert len(repo.suggest("--show-prompt").encode()) < 7500


def test_a_lockfile_is_a_dependency_update_and_its_hashes_stay_home(repo):
    repo.commit("chore: lock", {"package-lock.json": '{"integrity": "sha1-old"}\n'})
    repo.stage({"package-lock.json": '{"integrity": "sha1-new"}\n'})
    assert repo.suggest() == "build: update dependencies"
    assert "sha1" not in repo.suggest("--show-prompt")


def test_a_source_file_with_lock_in_its_name_is_source(repo):
    repo.stage({"file-lock.py": "def acquire_lock(path):\n    return open(path)\n"})
    assert "+def acquire_lock(path):" in repo.suggest("--show-prompt")
    assert repo.suggest().startswith("feat: add ")


def test_a_line_moved_out_of_an_if_is_shown_and_is_no_reformat(repo):
    repo.commit("feat: start", {"run.py": "if ready:\n    start()\n    report()\n"})
    repo.stage({"run.py": "if ready:\n    start()\nreport()\n"})
    assert repo.suggest().startswith("fix: ")
    assert "whitespace" not in repo.suggest("-n", "10")
    for system in ("commitwright", "zero_shot"):
        assert "\n-    report()\n+report()" in repo.suggest("--show-prompt", "--system", system)


def link(repo):
    (repo.path / "latest").symlink_to("run.sh")
    repo.git("add", "latest")


@pytest.mark.parametrize(
    ("act", "subject", "in_prompt"),
    [
        (lambda repo: repo.git("mv", "run.sh", "start.sh"), "rename run.sh to start.sh", "renamed run.sh to start.sh"),
        (lambda repo: repo.git("update-index", "--chmod=+x", "run.sh"), "make run.sh executable", "now executable"),
        (link, "add symlink latest", "latest (symlink)"),
        (
            lambda repo: repo.git("update-index", "--cacheinfo", f"160000,{'2' * 40},core"),
            "update core submodule",
            "core (submodule)",
        ),
        (lambda repo: repo.stage({"logo.png": b"\x89PNG\0\1"}), "add logo.png", "logo.png (binary)"),
        (lambda repo: repo.stage({"py.typed": ""}), "add empty py.typed", "py.typed (empty)"),
        (lambda repo: repo.git("rm", "-q", "run.sh"), "remove run.sh", "deleted run.sh"),
    ],
)
def test_events_without_edits_are_described_as_what_they_are(repo, act, subject, in_prompt):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},core")
    repo.commit("feat: start", {"run.sh": "echo one\necho two\n"})
    act(repo)
    assert repo.suggest().partition(": ")[2] == subject
    assert in_prompt in repo.suggest("--show-prompt")


@pytest.mark.parametrize(
    "name", ["my notes.md", 'say "hi".md', "-rf.md", "résumé.md", "a b/c b/d.md", "back\\slash.md"]
)
def test_awkward_names_are_read_and_shown_as_typed(repo, name):
    repo.stage({name: "the content\n"})
    assert f"added {name} (+1 -0)\n@@ -0,0 +1 @@\n+the content" in repo.suggest("--show-prompt")


@pytest.mark.parametrize(
    "content", ["café\n".encode("latin-1"), "hello\n".encode("utf-16"), b"one\r\ntwo\r\n", b"no newline"]
)
def test_any_encoding_is_described(repo, content):
    repo.stage({"notes.txt": content})
    assert repo.suggest().endswith(": add notes.txt")


def conflict(repo):
    repo.commit("feat: base", {"a.txt": "base\n"})
    repo.git("checkout", "-q", "-b", "side")
    repo.commit("feat: side", {"a.txt": "side\n"})
    repo.git("checkout", "-q", "main")
    repo.commit("feat: main", {"a.txt": "main\n"})
    repo.git("merge", "side", check=False)


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        (lambda repo: None, "nothing is staged"),
        (lambda repo: (repo.path / ".git").rename(repo.path / "gone"), "not a git repository"),
        (conflict, "unresolved conflicts"),
    ],
)
def test_no_change_gives_one_line_and_no_request(repo, model, prepare, cause):
    prepare(repo)
    done = repo.cli("suggest", status=1)
    assert cause in done.stderr
    assert (done.stdout, done.stderr.count("\n"), model.requests) == ("", 1, [])


def test_the_first_commit_gets_an_angular_message(repo):
    repo.stage({"README.md": "# Widgets\n"})
    assert repo.suggest().startswith("docs: add README")


@pytest.mark.parametrize("kind", ["shallow", "detached", "worktree", "subfolder", "sha256"])
def test_unusual_checkouts_work(project, tmp_path, kind):
    other = Repository(tmp_path / "other")
    if kind == "shallow":
        project.git("clone", "-q", "--depth=8", project.path.as_uri(), str(other.path))
    elif kind == "worktree":
        project.git("worktree", "add", "-q", str(other.path))
    elif kind == "sha256":
        other = Repository.create(other.path, "--object-format=sha256").grow(8)
    else:
        other = project
        project.git("checkout", "-q", "--detach" if kind == "detached" else "main")
    other.append(NEW_READER)
    described = other.described(cwd="docs" if kind == "subfolder" else ".")
    assert described["message"].startswith("feat(parser): add read_trailer")
    assert described["precedents"]


def test_only_ancestors_are_examples(project):
    project.git("checkout", "-q", "-b", "side")
    project.append(NEW_READER)
    project.git("commit", "-qm", "feat(parser): add the abandoned trailer reader")
    project.append({"src/parser.py": "def read_trailer_again(data):\n    return data\n"})
    assert "abandoned" in project.suggest("--json")
    project.git("commit", "-q", "--amend", "--only", "-m", "feat(parser): add the reworded trailer reader")
    assert "abandoned" not in project.suggest("--json")
    project.git("checkout", "-qf", "main")
    project.append(NEW_READER)
    assert "reworded" not in project.suggest("--json")


def test_git_settings_change_nothing(project):
    project.commit("docs: space out", {"docs/gaps.md": "one\n\ntwo\n", ".gitattributes": "*.py diff=loud\n"})
    project.append({**NEW_READER, "docs/gaps.md": "three\n", "résumé.md": "x\n"})
    expected = project.suggest("--show-prompt")
    for setting in (
        *("color.ui=always", "diff.external=false", "diff.noprefix=true", "diff.mnemonicPrefix=true"),
        *("diff.relative=true", "diff.loud.textconv=rev", "log.showSignature=true", "core.quotepath=true"),
        *("diff.suppressBlankEmpty=true", "diff.context=0", "i18n.logOutputEncoding=UTF-16"),
    ):
        project.git("config", *setting.split("="))
    for path in (project.path / ".git/commitwright").rglob("*.sqlite"):
        os.remove(path)  # noqa: PTH107
    assert project.suggest("--show-prompt", cwd="docs", env={"GIT_DIFF_OPTS": "-u0"}) == expected


def test_amend_describes_both_and_has_the_old_message_to_revise_not_as_an_example(project):
    project.append(NEW_READER)
    project.git("commit", "-qm", "feat(parser): provisional wording")
    project.append({"src/parser.py": "def read_footer(data):\n    return data\n"})
    project.suggest()
    prompt = project.suggest("--amend", "--show-prompt")
    assert "+def read_trailer" in prompt
    assert "+def read_footer" in prompt
    assert ["provisional" in part for part in prompt.split("# Change")] == [False, True]


def within_a_gigabyte():
    resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))


@pytest.mark.parametrize(
    ("piece", "times", "limit"),
    [("+line\n", 6_000_000, "32 MB"), ("diff --git a/x b/x\n", 100_001, "100,000 files"), ("\n", 2_000_000, "lines")],
)
def test_a_diff_past_a_limit_is_refused(repo, piece, times, limit):
    refusal = repo.cli("suggest", "--diff", "-", input=piece * times, status=1, preexec_fn=within_a_gigabyte)
    assert limit in refusal.stderr


def test_a_huge_file_and_a_huge_line_are_only_named(project):
    project.stage({"src/table.py": "row = 1\n" * 1_000_000, "src/line.py": "cell = 1; " * 150_000})
    prompt = project.suggest("--show-prompt", preexec_fn=within_a_gigabyte)
    assert ("src/table.py" in prompt, "src/line.py" in prompt, "cell" in prompt) == (True, True, False)
