"""The prepare-commit-msg hook, under real `git commit`."""

import os
import shutil
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from endpoint import error
from hooking import DRAFT, commit, hook_path, hook_state, program
from repository import NEW_READER, Repository


@pytest.fixture
def hooked(project):
    project.cli("hook", "install")
    project.append(NEW_READER)
    return project


def replace_python(repo, python):
    hook_path(repo).write_text(hook_path(repo).read_text().replace(sys.executable, python))


@pytest.mark.parametrize("fault", ["bad key", "stall", "drop"])
def test_a_failing_model_gives_the_draft_and_one_line(hooked, model, fault):
    model.default = {"bad key": error(401), "drop": model.DROP, "stall": lambda _: time.sleep(30)}[fault]
    done = commit(hooked, COMMITWRIGHT_TIMEOUT="1")
    assert hooked.last_message().startswith(DRAFT)
    assert "offering the draft" in done.stderr
    assert done.stderr.count("\n") == 1


def test_a_commit_starts_no_download(hooked, tmp_path):
    done = commit(hooked, HF_HUB_CACHE=str(tmp_path / "hub"), COMMITWRIGHT_MODEL="local:HuggingFaceTB/SmolLM3-3B")
    assert "run `commitwright suggest` once" in done.stderr
    assert not (tmp_path / "hub").exists()


def test_a_broken_index_is_rebuilt(hooked):
    for path in (hooked.path / ".git/commitwright").rglob("*.sqlite"):
        path.write_bytes(b"garbage" * 1000)
    assert commit(hooked).stderr == "commitwright: the index was damaged, and is being rebuilt\n"
    assert hooked.last_message().startswith(DRAFT)


@pytest.mark.parametrize("fault", ["uninstalled", "broken settings"])
def test_any_other_failure_leaves_the_commit_to_the_user(hooked, fault):
    if fault == "uninstalled":
        replace_python(hooked, "/nowhere/python")
    else:
        (hooked.path / ".commitwright.toml").write_text("convention = ")
    done = commit(hooked, "-s", editor="sed -i '1s/^/my words/'")
    assert hooked.last_message() == "my words\n\nSigned-off-by: Tester <tester@example.com>"
    assert done.stderr.count("\n") == 1


def test_commits_that_have_a_message_never_start_python(hooked):
    replace_python(hooked, str(program(hooked.path / ".git/python", "#!/bin/sh\ntouch started\n")))
    env = {**os.environ, "GIT_EDITOR": "true"}
    hooked.git("checkout", "-q", "-b", "side")
    for command in (
        *(
            "commit -m typed",
            "commit --amend",
            "checkout main",
            "cherry-pick -x side",
            "revert HEAD",
            "rebase -f HEAD~2",
        ),
        *("merge --squash side", "commit", "reset --hard HEAD~1", "merge --no-ff --edit side"),
    ):
        hooked.git(*command.split(), env=env)
    assert not (hooked.path / "started").exists()
    commit(hooked, "--allow-empty")
    assert (hooked.path / "started").exists()


def test_commit_all_and_commit_path_describe_what_is_committed(hooked):
    with (hooked.path / "docs/cache.md").open("a") as file:
        file.write("## Eviction\n")
    commit(hooked, "docs/cache.md")
    assert hooked.last_message().startswith("docs(cache): ")
    hooked.git("reset", "-q")
    commit(hooked, "-a")
    assert hooked.last_message().startswith(DRAFT)


def test_sign_off_verbose_and_a_template_are_kept_below_the_subject(hooked):
    (hooked.path / ".git/template").write_text("# Say why\n")
    commit(hooked, "-s", "-v", "-t", ".git/template", editor="cp -t .git/objects")
    shown = (hooked.path / ".git/objects/COMMIT_EDITMSG").read_text()
    assert shown.startswith(DRAFT)
    assert "# Say why" in shown
    assert "+def read_trailer" in shown
    assert hooked.last_message().split("\n")[1:] == ["", "Signed-off-by: Tester <tester@example.com>"]


def test_a_template_with_text_is_left_alone(hooked):
    (hooked.path / ".git/template").write_text("Release notes go here\n")
    commit(hooked, "-t", ".git/template", editor="sed -i s/go/went/")
    assert hooked.last_message() == "Release notes went here"


@pytest.mark.parametrize("editor", [":", "true"])
def test_no_comment_ends_up_in_a_commit(hooked, model, editor):
    hooked.git("config", "core.commentChar", ";")
    model.default = error(401)
    commit(hooked, editor=editor)
    assert hooked.last_message().startswith(DRAFT)
    assert "\n" not in hooked.last_message()


def test_it_is_installed_where_git_looks(project, tmp_path):
    project.git("config", "core.hooksPath", "tools/hooks")
    project.git("worktree", "add", "-q", str(tmp_path / "tree"))
    tree = Repository(tmp_path / "tree")
    tree.cli("hook", "install", cwd="docs")
    tree.append(NEW_READER)
    commit(tree)
    assert (tree.path / "tools/hooks/prepare-commit-msg").exists()
    assert tree.last_message().startswith(DRAFT)


def test_the_repositorys_own_files_are_never_imported(hooked):
    (hooked.path / "click.py").write_text("open('ran', 'w')\n")
    commit(hooked)
    assert hooked.last_message().startswith(DRAFT)
    assert not (hooked.path / "ran").exists()


@pytest.mark.parametrize(("source", "written"), [("", True), ("template", True), ("message", False), ("merge", False)])
def test_the_pre_commit_framework_passes_the_source_by_environment(hooked, source, written):
    (hooked.path / "message").write_text("\n")
    hooked.cli("hook", "run", "message", env={"PRE_COMMIT_COMMIT_MSG_SOURCE": source})
    assert (hooked.path / "message").read_text().startswith(DRAFT) == written


def test_two_worktrees_commit_at_once(repo, tmp_path):
    repo.grow(150).cli("hook", "install")
    assert "holds 150 of the newest 150" in repo.cli("doctor").stdout
    shutil.rmtree(repo.path / ".git/commitwright")
    repo.git("worktree", "add", "-q", str(tmp_path / "tree"), "HEAD~7")
    trees = [repo, Repository(tmp_path / "tree")]
    for tree in trees:
        tree.append(NEW_READER)
    with ThreadPoolExecutor() as pool:
        assert sorted(done.stderr.count("\n") for done in pool.map(commit, trees)) == [0, 1]  # the mention of setup
    assert all(tree.last_message().startswith(DRAFT) for tree in trees)


def test_a_kill_during_indexing_is_recovered_from(repo):
    repo.grow(900).append(NEW_READER)
    with subprocess.Popen([sys.executable, "-m", "commitwright", "suggest"], cwd=repo.path) as process:
        while process.poll() is None and not list(repo.path.glob(".git/commitwright/*/*-journal")):
            time.sleep(0.002)
        process.kill()
    assert process.returncode < 0
    assert repo.suggest().startswith(DRAFT)


@pytest.mark.parametrize("python", ["/nowhere/python", "/bin/false"])
def test_doctor_says_that_a_hook_without_its_python_is_dead(hooked, python):
    assert hook_state(hooked).startswith("installed")
    replace_python(hooked, python)
    assert hook_state(hooked).startswith("DEAD")
    hooked.cli("hook", "install")
    assert hook_state(hooked).startswith("installed")
    hook_path(hooked).chmod(0o644)
    assert "not executable" in hook_state(hooked)


@pytest.mark.parametrize(("encoding", "name"), [("ISO-8859-1", "résumé"), ("EUC-JP", "履歴")])
def test_the_message_is_in_the_encoding_that_git_declares(project, encoding, name):
    project.git("config", "i18n.commitEncoding", encoding)
    project.cli("hook", "install")
    project.stage({f"docs/{name}.md": "Text\n"})
    assert commit(project).stderr == ""
    assert name in project.git("log", "-1", "--format=%s", "--encoding=UTF-8")


@pytest.mark.parametrize(("encoding", "note"), [("ISO-8859-1", "? stands for"), ("no-such", "no message suggested")])
def test_an_encoding_that_cannot_hold_the_message_gets_one_line(hooked, encoding, note):
    hooked.git("reset", "-q", "--hard")
    hooked.git("config", "i18n.commitEncoding", encoding)
    hooked.stage({"docs/履歴.md": "Text\n"})
    done = commit(hooked, editor="sed -i '1s/^/my words /'")
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert note in done.stderr


def test_indexing_a_blobless_clone_fetches_nothing_under_an_old_git(project, tmp_path):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("clone", "-q", "--filter=blob:none", project.path.as_uri(), str(tmp_path / "clone"))
    clone = Repository(tmp_path / "clone")
    clone.git("config", "protocol.file.allow", "always")
    old_git = program(tmp_path / "bin/git", f'#!/bin/sh\nunset GIT_NO_LAZY_FETCH\nexec {shutil.which("git")} "$@"\n')
    env = {"PATH": f"{old_git.parent}{os.pathsep}{os.environ['PATH']}"}
    clone.append(NEW_READER)
    packs = set(clone.path.glob(".git/objects/pack/*"))
    clone.cli("hook", "install", env=env)
    assert "read_trailer" in clone.suggest(env=env)
    assert set(clone.path.glob(".git/objects/pack/*")) == packs
    assert "read" in clone.suggest("--range", "HEAD~19", env=env)  # the change itself is still fetched
