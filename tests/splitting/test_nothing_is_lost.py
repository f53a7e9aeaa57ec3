"""Whatever is staged, whatever the model answers and wherever the command stops."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
from collections import Counter

import pytest
from repository import Repository

from commitwright.changes.diff import parse
from commitwright.git.repo import Repo
from commitwright.git.series import staged_comparison
from commitwright.splitting.division import Division, PlannedCommit

THREE_COMMITS = "=== hunks 1\nfix: one\n=== hunks 3\nfix: two\n=== hunks 2, 4-99\nfix: three"


def text_pair(draw, name):
    """Two versions of a file. Every line with a word is unique, and edits may be adjacent."""
    ending = draw.choice([b"\n", b"\n", b"\r\n"])
    tail = draw.choice([b"", b"", b"\xe9", b"\r\x0c", b"\xe2\x80\xa8"])
    old = [draw.choice([b"", b"}", *[b"%s old %d%s;" % (name, n, tail)] * 5]) for n in range(draw.randint(1, 40))]
    new = []
    for n, line in enumerate(old):
        added = b"%s%s new %d" % (draw.choice([b"", b"@@ -1 +1 @@ ", b"-- ", b"diff --git "]), name, n)
        new += draw.choice([[], [added], [line, added], [added, line], *[[line]] * 9])
    return [ending.join(lines) + draw.choice([ending, ending, b""]) for lines in (old, new)]


def messy(path, seed, first_commit=False):
    """Stages every kind of change, and leaves unstaged edits and untracked files beside them."""
    draw, repo = random.Random(seed), Repository.create(path)
    names = ["a.py", "dir/b c.txt", "dir/ü\"q'.md", "-dash", "new\nline", os.fsdecode(b"latin\xe9"), "[x]*"]
    texts = {name: text_pair(draw, b"f%d" % n) for n, name in enumerate(names)}
    moved = "".join(f"moved line {n}\n" for n in range(30))
    others = {"from.py": moved, "logo.png": b"\0old", "run.sh": "a\n", "was_file": "f\n", "was_dir/x": "d\n"}
    repo.stage({**{name: pair[0] for name, pair in texts.items()}, **others, "to_link": "t\n", "gone": "g\n"})
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},module")
    (path / "module").mkdir()
    if not first_commit:
        repo.git("commit", "-qm", "chore: start")
    repo.git("mv", "from.py", "dir/to.py")
    repo.git("rm", "-qrf", "was_file", "was_dir", "gone", "to_link")
    (path / "to_link").symlink_to("a.py")
    (path / "run.sh").chmod(0o755)
    repo.git("add", "to_link", "run.sh")
    repo.git("update-index", "--cacheinfo", f"160000,{'2' * 40},module")
    others = {"dir/to.py": f"{moved}more\n", "logo.png": b"\0new", "was_file/y": "y\n", "was_dir": "now\n", "empty": ""}
    repo.stage({**{name: pair[1] for name, pair in texts.items()}, **others})
    (path / "a.py").write_bytes(b"unstaged\n" + texts["a.py"][1])
    (path / "-dash").unlink()
    for name in ("untracked", "intended"):
        (path / name).write_text(name)
    repo.git("add", "-N", "intended")
    return repo


def raw(repo, *args):
    return subprocess.run(["git", *args], cwd=repo.path, capture_output=True).stdout


def files_and_index(repo):
    paths = [path for path in repo.path.rglob("*") if ".git" not in path.parts and not path.is_dir()]
    files = {
        path: (path.lstat().st_mode, path.readlink() if path.is_symlink() else path.read_bytes()) for path in paths
    }
    return files, raw(repo, "ls-files", "--stage", "-v", "-z"), list(repo.path.glob(".git/**/*.lock"))


def state(repo):
    return files_and_index(repo), raw(repo, "for-each-ref"), (repo.path / ".git/HEAD").read_text()


def run_printed(repo, said, lead):
    subprocess.run(re.search(f"{lead}: (.*)", said)[1], shell=True, cwd=repo.path, check=True)


def hook(repo, name, script):
    path = repo.path / ".git/hooks" / name
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)


def on_second_commit(repo, name, script):
    hook(repo, name, f"echo >> .git/runs; if [ $(wc -l < .git/runs) = 2 ]; then {script}; fi")


def worded_edits(repo, *sides):
    lines = raw(repo, "diff-tree", "-p", "-U0", *sides).split(b"\n")
    return Counter(line for line in lines if re.match(rb"[-+].*f\d (old|new) \d", line) and line[:1] in b"+-")


@pytest.mark.parametrize("seed", range(12))
def test_any_plan_makes_each_edit_once_and_ends_at_the_staged_tree(tmp_path, seed):
    repo, draw = messy(tmp_path / "repo", seed), random.Random(seed)
    before, comparison = state(repo), staged_comparison(Repo(repo.path))
    division = Division(Repo(repo.path), comparison, parse(comparison.pending.patch))
    hunks = draw.sample(division.hunks, len(division.hunks))
    plan = division.committable([PlannedCommit(hunks[start::4]) for start in range(4)])
    trees = list(division.trees_after(plan))
    assert trees[-1] == comparison.tree
    steps = [worded_edits(repo, *sides) for sides in zip(["HEAD", *trees], trees, strict=False)]
    assert sum(steps, Counter()) == worded_edits(repo, "HEAD", comparison.tree)
    for commit, step in zip(plan, steps, strict=True):
        planned = "\n".join(line for hunk in commit.hunks for line in hunk.edits("+"))
        made = b"\n".join(step).decode(errors="replace")
        assert set(re.findall(r"f\d new \d+", planned)) == set(re.findall(r"f\d new \d+", made))
    assert state(repo) == before


def careless_reply(draw):
    """Hunks are left out, repeated and made up, and messages are missing."""
    listed = [", ".join(draw.choice(["{}", "{}-{}"]).format(*draw.sample(range(45), 2)) for _ in "ab") for _ in "abcd"]
    return "".join(f"=== hunks {numbers}\n{draw.choice(['fix: a part', '', '```'])}\n" for numbers in listed)


@pytest.mark.parametrize("seed", range(6))
def test_the_command_commits_the_staged_tree_and_can_be_undone(tmp_path, model, seed):
    repo = messy(tmp_path / "repo", seed, first_commit=seed % 3 == 2)
    model.default = "I cannot help with that." if seed == 1 else careless_reply(random.Random(seed))
    hook(repo, "commit-msg", "echo >> .git/runs")
    staged, before = repo.git("write-tree"), state(repo)
    done = repo.cli("split", "--yes", "--json", *(["--model", "none"] if seed == 0 else []), cwd="dir")
    commits = json.loads(done.stdout)["commits"]
    numbers = sorted(hunk["number"] for commit in commits for hunk in commit["hunks"])
    assert numbers == list(range(1, len(numbers) + 1))
    assert repo.git("rev-parse", "HEAD^{tree}") == staged
    assert repo.git("rev-list", "--reverse", "HEAD").split()[seed % 3 != 2 :] == [one["commit"] for one in commits]
    assert len((repo.path / ".git/runs").read_text()) == len(commits)
    assert len(model.requests) == (seed != 0)
    assert files_and_index(repo) == before[0]
    run_printed(repo, done.stderr, "To undo")
    assert state(repo) == before


@pytest.mark.parametrize(
    ("name", "script", "first_commit", "said"),
    [
        ("pre-commit", "exit 1", False, "rejected commit 2 of 3"),
        ("commit-msg", "exit 1", True, "rejected commit 2 of 3"),
        ("pre-commit", "git add untracked", False, "a hook changed the content of commit 2"),
        ("pre-commit", "kill -INT 0", False, "Aborted"),
        ("post-commit", "kill -INT 0", True, "Aborted"),
    ],
)
def test_a_rejection_or_an_interrupt_leaves_all_as_before(tmp_path, model, name, script, first_commit, said):
    repo, model.default = messy(tmp_path / "repo", 7, first_commit), THREE_COMMITS
    on_second_commit(repo, name, script)
    before = state(repo)
    interruptible = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    assert said in repo.cli("split", "--yes", status=1, **interruptible).stderr
    assert state(repo) == before


def test_a_commit_that_a_hook_adds_is_not_rolled_back(tmp_path, model):
    repo, model.default = messy(tmp_path / "repo", 7), THREE_COMMITS
    on_second_commit(repo, "post-commit", "git commit -q --allow-empty -m theirs")
    before = state(repo)
    said = repo.cli("split", "--yes", status=1).stderr
    assert repo.last_message() == "theirs"
    run_printed(repo, said, "To go back to the start")
    assert state(repo) == before


def test_edits_that_a_killed_hook_had_put_aside_come_back(tmp_path, model, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    repo, model.default = messy(tmp_path / "repo", 7), THREE_COMMITS
    on_second_commit(repo, "pre-commit", "git checkout -q -- a.py dir; kill -KILL 0")
    before = state(repo)
    said = repo.cli("split", "--yes", status=-signal.SIGKILL, start_new_session=True).stderr
    assert files_and_index(repo) != before[0]
    run_printed(repo, said, "restore with")
    assert state(repo) == before


@pytest.mark.parametrize(("ending", "lead"), [("kill -KILL 0", "restore with"), ("exit 1", "as before")])
def test_restoring_keeps_what_git_does_not_track_or_store(repo, model, tmp_path, monkeypatch, ending, lead):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    repo.commit("chore: start", {name: f"{name}\n" for name in ("a", "assumed", "crlf", "deleted", "untracked")})
    repo.stage({"a": "new\n"})
    repo.git("rm", "-q", "deleted")
    repo.git("rm", "-q", "--cached", "untracked")
    repo.git("update-index", "--assume-unchanged", "assumed")
    repo.git("config", "core.autocrlf", "input")
    repo.git("config", "core.safecrlf", "true")
    for name, content in {"assumed": b"mine\n", "untracked": b"mine too\n", "crlf": b"one\r\ntwo\r\n"}.items():
        (repo.path / name).write_bytes(content)
    hook(repo, "pre-commit", f"git checkout -q -- deleted untracked; echo theirs > assumed; {ending}")
    model.default, before = "=== hunks 1\nfix: one\n=== hunks 2, 3\nfix: two", state(repo)
    said = repo.cli("split", "--yes", status=1 if "exit" in ending else -signal.SIGKILL, start_new_session=True).stderr
    assert state(repo) != before
    run_printed(repo, said, lead)
    assert state(repo) == before


@pytest.mark.parametrize("first_commit", [False, True])
def test_sigkill_before_any_git_command_loses_nothing(tmp_path, model, first_commit):
    """A stand-in for git kills the command at a chosen call. KILLS=999 tries every one."""
    repo, model.default = messy(tmp_path / "repo", 8, first_commit), THREE_COMMITS
    calls, stand_in = tmp_path / "calls", tmp_path / "bin" / "git"
    stand_in.parent.mkdir()
    stand_in.write_text(
        f'#!/bin/sh\necho "$1" >> {calls}\n[ $(wc -l < {calls}) = "$KILL_AT" ] && kill -KILL 0\n'
        f'exec {shutil.which("git")} "$@"\n'
    )
    stand_in.chmod(0o755)
    env = {"PATH": f"{stand_in.parent}{os.pathsep}{os.environ['PATH']}", "TMPDIR": str(tmp_path)}
    before = state(repo)
    for _ in range(2):  # the first run also reads the history
        calls.write_text("")
        run_printed(repo, repo.cli("split", "--yes", env=env).stderr, "To undo")
    made = calls.read_text().split()
    after_commits = [number + 2 for number, call in enumerate(made) if call == "commit"]
    anywhere = random.Random(0).sample(range(1, len(made) + 1), min(int(os.environ.get("KILLS", 2)), len(made)))
    for call in [*after_commits, *anywhere]:
        calls.write_text("")
        options = {"env": {**env, "KILL_AT": str(call)}, "status": -signal.SIGKILL, "start_new_session": True}
        said = repo.cli("split", "--yes", **options).stderr
        assert (state(repo) != before) == (call >= after_commits[0])
        if "restore with" in said:
            run_printed(repo, said, "restore with")
        assert state(repo) == before
