"""Under the real husky and lefthook, which rewrite their hooks at will."""

import sys

import pytest
import yaml
from hooking import commit, hook_path, hook_state, program, ran, run, snapshot, suggested
from hypothesis import given
from hypothesis import strategies as st
from repository import NEW_READER, Repository

from commitwright.hooks import yaml_entry

THEIRS = "echo theirs >> .git/ran"
LEFTHOOK = "{hook}:\n  commands:\n    theirs:\n      run: " + THEIRS + "\n"
PROJECTS = {
    "husky": {".husky/pre-commit": THEIRS, "package.json": '{"scripts": {"prepare": "husky"}}'},
    "husky with the hook": {".husky/prepare-commit-msg": THEIRS},
    "lefthook": {"lefthook.yml": LEFTHOOK.format(hook="pre-commit")},
    "lefthook with the hook": {".config/lefthook.yaml": LEFTHOOK.format(hook="prepare-commit-msg")},
}


@pytest.fixture
def sync(node_modules):
    def run_manager(repo, name, *args):
        if name.startswith("husky"):
            run(repo, node_modules / ".bin/husky", *args)
        else:
            run(repo, node_modules / ".bin/lefthook", *(args or ["install"]))

    return run_manager


@pytest.mark.parametrize("name", PROJECTS)
def test_suggestions_outlive_the_manager_and_uninstall_restores_all(project, sync, name):
    project.commit("chore: manage hooks", PROJECTS[name])
    sync(project, name)
    before = snapshot(project)
    project.cli("hook", "install")
    project.cli("hook", "install")
    assert suggested(project)
    sync(project, name)
    assert suggested(project)
    assert ran(project) == ["theirs"] * 2
    assert hook_state(project).startswith("installed")
    visible = {"husky": "?? .husky/prepare-commit-msg", "husky with the hook": "M .husky/prepare-commit-msg"}
    assert project.git("status", "--porcelain") == visible.get(name, "")
    assert sys.executable not in project.git("diff")
    project.cli("hook", "uninstall")
    assert snapshot(project) == before
    assert hook_state(project) == "not installed"


@pytest.mark.parametrize("name", PROJECTS)
def test_a_manager_that_has_yet_to_write_its_hooks(project, sync, name):
    project.commit("chore: manage hooks", PROJECTS[name])
    project.cli("hook", "install")
    assert suggested(project)
    sync(project, name)
    assert suggested(project)
    project.cli("hook", "uninstall")
    assert not suggested(project)
    assert ran(project) == ["theirs"] * 2
    assert project.git("status", "--porcelain") == ""
    assert not [path for path in hook_path(project).parent.iterdir() if "commitwright" in path.read_text()]


@pytest.mark.parametrize("name", ["husky", "lefthook"])
def test_a_dead_python_blocks_nothing_and_a_given_message_starts_none(project, sync, name):
    project.commit("chore: manage hooks", PROJECTS[name])
    project.cli("hook", "install")
    sync(project, name)
    python = program(project.path / ".git/python", "#!/bin/sh\necho started >> .git/started\nexit 1\n")
    project.git("config", "commitwright.python", str(python))
    for args in (["-m", "typed"], ["--amend"]):
        assert commit(project, "--allow-empty", *args).returncode == 0
    assert not suggested(project)
    assert (project.path / ".git/started").read_text() == "started\n"
    assert hook_state(project).startswith("DEAD")


@pytest.mark.parametrize("name", ["husky", "lefthook"])
def test_commit_all_in_a_worktree_with_an_awkward_name(project, sync, name, tmp_path):
    project.commit(
        "chore: manage hooks", {path: text.replace(THEIRS, "exit 0") for path, text in PROJECTS[name].items()}
    )
    project = Repository(project.path.rename(tmp_path / 'it\'s "my" $work'))
    project.git("worktree", "add", "-q", str(tmp_path / "tree"))
    tree = Repository(tmp_path / "tree")
    tree.cli("hook", "install", cwd="docs")
    sync(tree, name)
    tree.append(NEW_READER)
    tree.git("reset", "-q")
    assert commit(tree, "-a").returncode == 0
    assert "read_trailer" in tree.last_message()


def test_a_teammate_who_gets_huskys_script_notices_nothing(project, sync, tmp_path):
    project.commit("chore: manage hooks", PROJECTS["husky with the hook"])
    project.cli("hook", "install")
    project.git("commit", "-qam", "chore: suggest messages")
    project.git("clone", "-q", ".", str(tmp_path / "teammate"))
    teammate = Repository(tmp_path / "teammate")
    sync(teammate, "husky")
    teammate.append(NEW_READER)
    done = commit(teammate, editor="sed -i '1s/^/my words/'")
    assert (done.stdout + done.stderr, teammate.last_message(), ran(teammate)) == ("", "my words", ["theirs"])


def test_a_merge_does_not_overwrite_lines_added_to_huskys_script(project, sync):
    project.commit("chore: manage hooks", PROJECTS["husky"])
    project.git("checkout", "-qb", "side")
    project.commit("chore: add a hook", PROJECTS["husky with the hook"])
    project.git("checkout", "-q", "-")
    sync(project, "husky")
    project.cli("hook", "install")
    path = project.path / ".husky/prepare-commit-msg"
    path.write_text(path.read_text() + "echo mine\n")
    assert project.git("merge", "side", check=False).returncode
    assert "echo mine" in path.read_text()


def test_husky_in_a_folder_of_the_projects_choice(project, sync):
    project.commit("chore: manage hooks", {"package.json": '{"scripts": {"prepare": "husky .config/husky || true"}}'})
    project.cli("hook", "install")
    sync(project, "husky", ".config/husky")
    assert suggested(project)
    project.git("clean", "-qfdx", ".config/husky/_")
    assert "husky has not written its hooks" in hook_state(project)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("lefthook-local.yml", "# mine\n" + LEFTHOOK.format(hook="prepare-commit-msg").replace("  ", "    ").strip()),
        ("lefthook-local.yml", "\ufeff" + LEFTHOOK.format(hook="commit-msg").replace("\n", "\r\n")),
        (".lefthook-local.toml", f'[prepare-commit-msg.commands.theirs]\nrun = "{THEIRS}"\n'),
        ("lefthook-local.json", f'{{"commit-msg": {{"jobs": [{{"run": "{THEIRS}"}}]}}}}'),
    ],
    ids=["same hook", "other hook", "toml", "json"],
)
def test_a_personal_lefthook_file_keeps_its_bytes_and_its_effect(project, sync, name, text):
    project.commit("chore: manage hooks", {"lefthook.yml": "colors: false\n"})
    (project.path / name).write_bytes(text.encode())
    sync(project, "lefthook")
    before = snapshot(project)
    project.cli("hook", "install")
    sync(project, "lefthook")
    assert suggested(project)
    assert ran(project) == ["theirs"]
    project.cli("hook", "uninstall")
    assert snapshot(project) == before


@pytest.mark.parametrize("text", ["prepare-commit-msg: {commands: {a: {run: b}}}\n", "a: [\n", "- a\n"])
def test_a_personal_lefthook_file_that_cannot_take_the_command_changes_nothing(project, text):
    (project.path / "lefthook-local.yml").write_text(text)
    before = snapshot(project)
    assert "cannot add a command to" in project.cli("hook", "install", status=1).stderr
    assert snapshot(project) == before


def test_lefthook_is_not_made_to_displace_another_hook(project, sync):
    project.commit("chore: manage hooks", PROJECTS["lefthook"])
    program(hook_path(project), "#!/bin/sh\necho older >> .git/ran\n")
    project.cli("hook", "install")
    sync(project, "lefthook")
    assert suggested(project)
    assert ran(project) == ["theirs", "older"]


KEYS = ("hook", "commands", "ours")
MAPPINGS = st.recursive(
    st.none() | st.text("ab #:\n", max_size=4),
    lambda values: st.dictionaries(st.sampled_from(["hook", "commands", "other"]), values, min_size=1),
)


@given(st.dictionaries(st.sampled_from(["hook", "other"]), MAPPINGS, min_size=1), st.sampled_from([2, 4]))
def test_an_entry_is_added_to_any_mapping_and_removed_without_trace(data, indent):
    text = yaml.dump(data, indent=indent)
    hook = data.get("hook")
    if isinstance(hook, str) or isinstance((hook or {}).get("commands"), str):
        with pytest.raises(ValueError, match="no mapping"):
            yaml_entry.added(text, KEYS, 1)
        return
    text = text.replace(": null", ":")
    edited = yaml_entry.added(text, KEYS, {"run": 'a "b"'})
    assert yaml.safe_load(edited)["hook"]["commands"]["ours"] == {"run": 'a "b"'}
    assert yaml_entry.removed(edited, KEYS) == text
