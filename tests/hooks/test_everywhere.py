"""The hook for all repositories. Git 2.54 and older versions get it in different ways, and must pass alike."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from hooking import commit, hook_path, hook_state, pre_commit, program, ran, run, snapshot, suggested
from repository import NEW_READER, Repository

NOTE = '#!/bin/sh\necho "$(basename "$0")" >> "$(git rev-parse --git-common-dir)/ran"\n'


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    """The user's git config, in a home of its own with an awkward name."""
    home = tmp_path / "Ann's home"
    home.mkdir()
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(shutil.copy(os.environ["GIT_CONFIG_GLOBAL"], home / "gitconfig")))
    return home / "gitconfig"


@pytest.fixture
def hooked(project):
    project.cli("hook", "install", "--global", cwd="..")
    return project


def test_install_and_uninstall_change_no_repository_and_leave_nothing(project, config):
    before = config.read_bytes(), snapshot(project)
    for _ in range(2):
        project.cli("hook", "install", "--global")
    assert suggested(project)
    assert hook_state(project).startswith("installed for all repositories")
    project.cli("hook", "uninstall", "--global", cwd="..")
    assert (config.read_bytes(), snapshot(project)) == before
    assert list(config.parent.iterdir()) == [config]
    assert "nothing was changed" in project.cli("hook", "uninstall", "--global").stderr


def test_own_hooks_run_in_order_and_can_reject(hooked, tmp_path):
    names = ["pre-commit", "prepare-commit-msg", "commit-msg", "post-commit"]
    for name in names:
        program(hook_path(hooked).with_name(name), NOTE)
    hooked.git("worktree", "add", "-q", str(tmp_path / "tree"))
    assert suggested(hooked)
    assert suggested(Repository(tmp_path / "tree"))
    assert ran(hooked) == names * 2
    program(hook_path(hooked).with_name("pre-commit"), "#!/bin/sh\nexit 1\n")
    assert commit(hooked, "--allow-empty", "-m", "x").returncode == 1


def test_a_push_meets_the_hooks_of_both_sides_with_their_input(hooked, tmp_path):
    server = Repository.create(tmp_path / "server", "--bare")
    program(hook_path(hooked).with_name("pre-push"), '#!/bin/sh\necho "$1" $(cat) > .git/ran\n')
    program(server.path / "hooks/pre-receive", "#!/bin/sh\ncat > ran\nexit 1\n")
    assert hooked.git("push", str(server.path), "main", check=False).returncode == 1
    assert ran(hooked)[:3] == [str(server.path), "refs/heads/main", hooked.head()]
    assert hooked.head() in (server.path / "ran").read_text()


def test_a_push_still_updates_a_clean_checkout_only(hooked, tmp_path):
    site = Repository.create(tmp_path / "site")
    site.git("config", "receive.denyCurrentBranch", "updateInstead")
    hooked.git("push", str(site.path), "HEAD~1:refs/heads/main")
    (site.path / "docs/cache.md").write_text("mine\n")
    assert hooked.git("push", str(site.path), "main", check=False).returncode == 1
    site.git("checkout", ".")
    hooked.git("push", str(site.path), "main")
    assert (site.head(), site.git("status", "--short")) == (hooked.head(), "")


@pytest.mark.parametrize("form", ["absolute", "relative", "conditional"])
def test_the_users_own_hooks_path_goes_on_working(project, config, form):
    folder = project.path / ".git/mine"
    program(folder / "pre-commit", NOTE)
    file = config.with_name("work") if form == "conditional" else config
    project.git("config", "--file", str(file), "core.hooksPath", ".git/mine" if form == "relative" else str(folder))
    if form == "conditional":
        project.git("config", "--global", f"includeIf.gitdir:{project.path}/.path", str(file))
    before = config.read_bytes()
    project.cli("hook", "install", "--global")
    assert suggested(project)
    assert ran(project) == ["pre-commit"]
    project.cli("hook", "uninstall", "--global")
    assert config.read_bytes() == before


@pytest.mark.parametrize("place", ["main", "worktree", "global folder"])
def test_a_hook_that_asks_git_for_its_folder_finds_its_parts(config, tmp_path, monkeypatch, place):
    monkeypatch.setenv("TMPDIR", str(temporary := tmp_path / "temporary"))
    temporary.mkdir()
    repo, other = Repository.create(tmp_path / "app [old]"), Repository.create(tmp_path / "other")
    repo.commit("chore: start", NEW_READER)
    folder = tmp_path / "mine" if place == "global folder" else repo.path / ".git/hooks"
    if place == "global folder":
        repo.git("config", "--global", "core.hooksPath", str(folder))
    if place == "worktree":
        repo.git("worktree", "add", "-q", str(tmp_path / "tree"))
        repo = Repository(tmp_path / "tree")
    other.git("config", "core.hooksPath", "theirs")
    program(
        folder / "pre-commit", '#!/bin/sh\nfind "$(git rev-parse --git-path hooks)" -name guard | xargs -I{} sh {}\n'
    )
    program(folder / "parts/guard", f"unset GIT_DIR; git -C {other.path} config core.hooksPath; exit 1\n")
    repo.cli("hook", "install", "--global", cwd="..")
    done = commit(repo, "--allow-empty", "-m", "x")
    assert (done.returncode, done.stderr, list(temporary.iterdir())) == (1, "theirs\n", [])


@pytest.mark.parametrize("key", ["core.hooksPath", "lfs.storage", "no.setting"])
def test_a_push_uploads_large_files_wherever_the_hooks_would_be(project, tmp_path, monkeypatch, key):
    program(tmp_path / "bin/git-lfs", '#!/bin/sh\necho "$1" >> .git/ran\n')
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    shutil.rmtree(project.path / ".git/hooks", ignore_errors=True)
    (project.path / (".git/elsewhere" if key == "lfs.storage" else ".git/lfs")).mkdir()
    project.git("config", "--global", key, str(tmp_path / "bin"))
    project.cli("hook", "install", "--global", cwd="..")
    if project.git("config", "hook.commitwright.event", check=False).returncode == 0:
        pytest.skip("with this git, nothing keeps Git LFS from installing its own hooks")
    project.git("push", str(Repository.create(tmp_path / "server", "--bare").path), "main")
    assert ran(project) == ["pre-push"]


def test_no_installer_may_write_over_a_script(hooked, config):
    scripts = [path for path in (config.parent / "commitwright/git/hooks").iterdir() if path.is_file()]
    assert {path.stat().st_mode & 0o777 for path in scripts} == {0o555}


def test_deleting_our_folder_switches_no_hook_off(hooked, config):
    program(hook_path(hooked).with_name("pre-commit"), NOTE)
    (config.parent / "commitwright").rename(config.parent / "trash")
    assert not suggested(hooked)
    assert ran(hooked) == ["pre-commit"]


def test_a_repository_can_opt_out_or_have_its_own_install(hooked, config):
    ours = snapshot(Repository(config.parent))
    hooked.git("config", "commitwright.hook", "false")
    assert (suggested(hooked), hook_state(hooked)) == (False, "not installed")
    hooked.git("config", "--unset", "commitwright.hook")
    hooked.cli("hook", "install")
    assert hook_path(hooked).exists()
    assert suggested(hooked)
    assert "still runs here" in hooked.cli("hook", "uninstall").stderr
    assert snapshot(Repository(config.parent)) == ours


def test_a_second_call_adds_no_second_comment(hooked):
    hooked.git("config", "commitwright.python", sys.executable)
    program(hook_path(hooked), '#!/bin/sh\n"$(git config commitwright.python)" -P -m commitwright hook run "$1"\n')
    hooked.append({"src/parser.py": "total = total + 1\nprint(total)\n", "src/cache.py": "size = 3\nuse(size)\n"})
    commit(hooked, editor="false")
    assert (hooked.path / ".git/COMMIT_EDITMSG").read_text().count("Uncomment it") == 1


def test_pre_commit_goes_on_running(project):
    hook = "{id: a, name: a, entry: sh -c 'echo theirs >> .git/ran', language: system, always_run: true}"
    project.commit("chore: hooks", {".pre-commit-config.yaml": f"repos: [{{repo: local, hooks: [{hook}]}}]\n"})
    pre_commit(project, "install")
    project.cli("hook", "install", "--global")
    assert suggested(project)
    assert ran(project) == ["theirs"]


def test_lefthook_updates_its_own_hooks_and_not_ours(project, config, node_modules):
    entry = "{}:\n  commands:\n    a:\n      run: echo {} >> .git/ran\n"
    project.commit("chore: hooks", {"lefthook.yml": entry.format("pre-commit", "one")})
    run(project, node_modules / ".bin/lefthook", "install")
    project.cli("hook", "install", "--global")
    ours = snapshot(Repository(config.parent))
    project.append({"lefthook.yml": entry.format("commit-msg", "two"), **NEW_READER})
    os.utime(project.path / "lefthook.yml", (2e9, 2e9))
    assert commit(project, "-m", "x").returncode == 0
    assert ran(project)[0] == "one"
    for flags in ([], ["--force"]):
        subprocess.run([node_modules / ".bin/lefthook", "install", *flags], cwd=project.path, capture_output=True)
    assert snapshot(Repository(config.parent)) == ours


def test_another_programs_file_among_ours_is_named_and_never_deleted(hooked, config):
    folder = Path(config.parent, "commitwright/git/hooks")
    folder.chmod(0o755)
    (folder / "pre-push").unlink(missing_ok=True)
    theirs = program(folder / "pre-push", NOTE)
    assert hook_state(hooked).startswith("BROKEN")
    assert str(theirs) in hooked.cli("hook", "install", "--global", status=1).stderr
    assert str(theirs) in hooked.cli("hook", "uninstall", "--global").stderr
    assert list(folder.iterdir()) == [theirs]
