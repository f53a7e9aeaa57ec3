"""`reword` changes messages and nothing else, and can always be undone."""

import json
import random
import re
import signal
import subprocess
import sys
import time

import pytest
from endpoint import error
from repository import NEW_READER, Repository

from commitwright.conventions.placeholders import is_placeholder
from commitwright.git import rewording

NEW = "feat(parser): add trailer reader"
RANGE = "main..HEAD"


@pytest.fixture
def topic(project, model):
    """A branch with one commit that says "wip"."""
    model.default = NEW
    project.git("switch", "-qc", "topic")
    project.commit("wip", NEW_READER)
    return project


def log(repo, layout="%s", revisions=RANGE):
    return repo.git("log", "--reverse", f"--format={layout}", revisions).split("\n")


def install(repo, name, script):
    path = repo.path / ".git/hooks" / name
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def undo(repo, said):
    subprocess.run(re.search("to undo: (.*)", said)[1], shell=True, cwd=repo.path, check=True)


def raw(repo, *args):
    return subprocess.check_output(["git", *args], cwd=repo.path)


def local_state(repo):
    files = {path: path.read_bytes() for path in repo.path.rglob("*") if ".git" not in path.parts and path.is_file()}
    return files, raw(repo, "ls-files", "--stage")


def test_weak_messages_are_replaced_and_are_no_examples(topic, model):
    topic.commit("docs(cache): explain the expiry", {"docs/cache.md": "It expires.\n"})
    topic.commit("chore: more stuff", {"src/router.py": "ROUTES = []\n"})
    before, model.script = topic.head(), [NEW, "refactor(router): start with no routes"]
    done = topic.cli("reword", RANGE, "--yes")
    assert log(topic) == [NEW, "docs(cache): explain the expiry", "refactor(router): start with no routes"]
    assert re.search(rf"wip +\| {re.escape(NEW)}", done.stderr)
    history = model.prompts[1].partition("# Change")[0]
    assert "guard against" in history
    assert not re.search("wip|more stuff|explain the expiry", history)
    undo(topic, done.stderr)
    assert topic.head() == before


def test_on_the_default_branch_earlier_placeholders_are_no_examples(project):
    project.commit("chore: wip", NEW_READER)
    project.commit("oops", {"src/parser.py": "x = 1\n"})
    assert "wip" not in project.cli("reword", "HEAD", "--show-prompt").stdout


def test_nothing_in_the_old_message_is_lost(topic, model, tmp_path):
    (topic.path / ".commitwright.toml").write_text('body = "always"\n')
    body = "#130 came from\n    an indented  line\n\nCloses #7\n\nSigned-off-by: A <a@example.com>\nChange-Id: I12ab"
    topic.git(
        "commit", "-q", "--amend", "--cleanup=verbatim", "-m", f"WIP: Safari crashed ABC-12 [skip ci]\n\n{body}\n"
    )
    model.default = f"{NEW}\n\nA body of the model's."
    topic.cli("reword", RANGE, "--yes")
    message = topic.last_message()
    assert message.startswith("feat(parser): add trailer reader")
    assert "[skip ci]" in message.partition("\n")[0]
    assert all(part in message for part in ("Safari crashed", "ABC-12", *body.split("\n\n")))
    assert "Change-Id: I12ab" in topic.git("log", "-1", "--format=%(trailers)")


def test_without_a_model_words_are_kept_and_an_unsure_draft_is_not_used(topic):
    topic.commit("Reject a negative timeout", {"src/cache.py": "assert timeout >= 0\n"})
    topic.commit("stuff", {"src/router.py": "a = b(c)\n", "src/cache.py": "d = e\n", "src/parser.py": "f = 2\n"})
    described = json.loads(topic.cli("reword", RANGE, "--yes", "--json", "--model", "none").stdout)
    assert re.fullmatch(r"\w+(\(cache\))?: reject a negative timeout", log(topic)[1])
    assert log(topic)[2] == "stuff"
    last = described["commits"][2]
    assert (last["sure"], last["reworded"], last["new_commit"]) == (False, False, topic.head())
    before = topic.head()
    topic.cli("reword", "HEAD", "--model", "none", input="\n")
    assert topic.head() == before


@pytest.mark.parametrize("flag", ["--dry-run", "--json", "--show-prompt"])
def test_previews_change_nothing(topic, flag):
    before = topic.git("for-each-ref")
    install(topic, "commit-msg", "exit 1")
    assert "wip" in topic.cli("reword", RANGE, flag).stdout
    assert topic.git("for-each-ref") == before


def test_empty_commits_and_those_of_autosquash_stay_even_with_all(topic):
    topic.git("commit", "-q", "--allow-empty", "-m", "tmp")
    topic.commit("fixup! wip", {"src/parser.py": "x = 1\n"})
    topic.commit("feat(parser): add a reader", NEW_READER)
    topic.cli("reword", RANGE, "--all", "--yes")
    assert log(topic) == ["wip", "tmp", "fixup! wip", NEW]


def test_a_root_commit_and_a_detached_head(repo, model):
    repo.commit("wip", NEW_READER)
    before = repo.commit("asdf", {"b.py": "b = 1\n"})
    repo.git("switch", "-q", "--detach")
    done = repo.cli("reword", "--root", "HEAD", "--yes")
    assert log(repo, revisions="HEAD") == [model.default] * 2
    assert repo.git("rev-parse", "main") == before
    undo(repo, done.stderr)
    assert repo.head() == before


def test_secrets_and_excluded_files_are_not_sent(topic, model):
    (topic.path / ".commitwright.toml").write_text('exclude = ["internal/"]\n')
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    topic.commit("wip Bluebird merger", {"internal/plan.md": "Bluebird\n", "a.py": "a = 1\n"})
    topic.commit(f"wip\n\nIt uses {token}", {"b.py": f"key = '{token}'\n"})
    topic.cli("reword", RANGE, "--yes")
    assert not re.search(f"Bluebird|{token}", "".join(model.prompts))
    assert "Bluebird merger" in "".join(log(topic, "%B"))


def test_what_is_refused(topic, model, tmp_path):
    def refused(*args):
        before = topic.git("for-each-ref")
        said = topic.cli("reword", *args, status=1).stderr
        assert topic.git("for-each-ref") == before
        return said

    assert "pass --yes" in refused(RANGE)
    model.script = [error(400)]
    assert "nothing was changed" in refused(RANGE, "--yes")
    assert "no commits" in refused("HEAD..HEAD")
    assert "give main..HEAD" in refused("main", "--all", "--yes")
    topic.git("update-ref", "refs/remotes/origin/topic", "HEAD")
    assert "origin/topic already has" in refused(RANGE, "--yes")
    topic.cli("reword", RANGE, "--yes", "--force")
    topic.git("merge", "-q", "-s", "ours", "-m", "Merge branch 'old'", "origin/topic")
    assert "merge in the range" in refused(RANGE, "--yes", "--force")
    assert "merge after the range" in refused("HEAD^", "--yes", "--force")
    topic.git("switch", "-qc", "long", "main")
    topic.grow(rewording.MAX_COMMITS + 1)
    assert "100 commits" in refused(RANGE)


def test_other_branches_worktrees_and_rebases(topic, tmp_path):
    before, other = topic.head(), Repository(tmp_path / "other")
    topic.git("switch", "-q", "main")
    topic.git("worktree", "add", "-q", str(other.path), "topic")
    assert "checked out in" in topic.cli("reword", "main..topic", "--yes", status=1).stderr
    other.git("rebase", "--exec", "false", "main", check=False)
    assert "another worktree" in topic.cli("reword", "main..topic", "--yes", status=1).stderr
    assert "rebase is in progress" in other.cli("reword", RANGE, "--yes", status=1).stderr
    other.git("rebase", "--abort")
    undo(other, other.cli("reword", RANGE, "--yes").stderr)
    assert other.head() == before
    topic.git("worktree", "remove", str(other.path))
    topic.cli("reword", "main..topic", "--yes")
    assert (log(topic, revisions="main..topic"), topic.git("branch", "--show-current")) == ([NEW], "main")


def test_hooks_see_each_new_message_and_may_change_it(topic):
    topic.commit("tmp", {"a.py": "a = 1\n"})
    install(topic, "prepare-commit-msg", 'printf "\\nSource: $2\\n" >> "$1"')
    install(topic, "commit-msg", 'echo noise; echo "Checked-for: $GIT_AUTHOR_NAME" >> .git/COMMIT_EDITMSG')
    json.loads(topic.cli("reword", RANGE, "--yes", "--json").stdout)
    assert "\n".join(log(topic, "%B")).count(f"{NEW}\n\nSource: message\nChecked-for: Tester") == 2


def test_a_rejected_edit_is_offered_again(topic):
    before, hook = topic.head(), install(topic, "commit-msg", "exit 1")
    assert "rejected" in topic.cli("reword", RANGE, "--yes", status=1).stderr
    topic.cli("reword", RANGE, input="e\nc\n", env={"GIT_EDITOR": "echo 'fix: my own words' >"}, status=1)
    assert topic.head() == before
    hook.unlink()
    topic.cli("reword", RANGE, input="\n")
    assert log(topic) == ["fix: my own words"]
    assert not list(topic.path.glob(".git/commitwright/reword/*"))


def test_a_commit_made_meanwhile_is_not_dropped(topic, model):
    model.script = [lambda _: topic.commit("docs: meanwhile", {"a.md": "a\n"}) and NEW]
    said = topic.cli("reword", RANGE, "--yes", status=1).stderr
    assert "has moved" in said
    assert log(topic) == ["wip", "docs: meanwhile"]


def test_it_signs_if_git_does(topic, tmp_path):
    key, before, author = tmp_path / "key", topic.head(), log(topic, "%an %ae %ai %T")
    settings = {"gpg.format": "ssh", "user.signingKey": key, "gpg.ssh.allowedSignersFile": tmp_path / "signers"}
    for name, value in {**settings, "commit.gpgSign": "yes"}.items():
        topic.git("config", name, str(value))
    assert "could not sign" in topic.cli("reword", RANGE, "--yes", status=1).stderr
    assert topic.head() == before
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    (tmp_path / "signers").write_text(f"tester@example.com {key.with_suffix('.pub').read_text()}")
    topic.cli("reword", RANGE, "--yes")
    assert (log(topic, "%G? %s"), log(topic, "%an %ae %ai %T")) == ([f"G {NEW}"], author)


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.parametrize("moment", ["commit-msg", "prepared refs/notes", "prepared refs/heads", "committed refs/heads"])
def test_an_interruption_leaves_the_old_branch_or_a_way_back(topic, sent, moment):
    topic.git("notes", "add", "-m", "reviewed")
    (topic.path / "src/parser.py").write_text("unstaged\n")
    before, state = topic.head(), local_state(topic)
    kill = f"kill -{sent.value} -$(cat .git/pid)"
    stage, _, ref = moment.partition(" ")
    script = f"[ $1 = {stage} ] && grep -q {ref} && {kill}; true" if ref else kill
    hook = install(topic, "reference-transaction" if ref else stage, script)
    command = ["sh", "-c", 'echo $$ > .git/pid; exec "$0" -m commitwright reword main..HEAD --yes', sys.executable]
    done = subprocess.run(command, cwd=topic.path, capture_output=True, text=True, start_new_session=True)
    assert done.returncode
    assert "Traceback" not in done.stderr
    wait_until(lambda: not list(topic.path.glob(".git/**/*.lock")))
    hook.unlink()
    if topic.head() != before:
        assert topic.git("notes", "show") == "reviewed"
        undo(topic, done.stderr)
    assert (topic.head(), local_state(topic), topic.git("notes", "show")) == (before, state, "reviewed")


def wait_until(is_done):
    for _ in range(3000):
        if is_done():
            return
        time.sleep(0.01)
    pytest.fail("git left a lock file")


def _random_commit(repo, rng, number):
    path = repo.path / f"file {number}é"
    kind = rng.choice(["text", "crlf", "binary", "mode", "rename", "link", "submodule", "empty"])
    content = {"crlf": b"a\r\nb", "binary": rng.randbytes(40) + b"\0"}.get(kind, b"line %d\nend" % number)
    if kind == "rename" and (names := sorted(repo.path.glob("file *"))):
        names[0].rename(path)
    elif kind == "link":
        path.symlink_to("elsewhere")
    elif kind == "submodule":
        path.mkdir()
        repo.git("update-index", "--add", "--cacheinfo", f"160000,{rng.randbytes(20).hex()},{path.name}")
    elif kind != "empty":
        path.write_bytes(content)
        path.chmod(0o755 if kind == "mode" else 0o644)
    repo.git("add", "-A")
    encoding, word = rng.choice([("UTF-8", "Zoë 日本"), ("ISO-8859-1", "Zoë"), ("EUC-JP", "日本")])
    subject = rng.choice(["wip", "more fixes", f"wip {word}", f"feat: add file {number}", "tmp (#12)"])
    body = rng.choice(["", f"\n# {word}\n\n  kept  as is\n", f"\nWhy.\n\nCo-authored-by: {word} <z@example.com>\n"])
    parent = repo.git("rev-parse", "-q", "--verify", "HEAD", check=False).stdout
    person = f"{word} Jr. <z@example.com> {rng.randrange(10**8, 10**9)} {rng.choice(['+0530', '-0800'])}"
    headers = f"tree {repo.git('write-tree')}\n{f'parent {parent}' * bool(parent)}author {person}\ncommitter {person}\n"
    text = f"{headers}encoding {encoding}\nchange-id z{number}\n\n{subject}\n{body}".encode(encoding)
    command = ["git", "hash-object", "-t", "commit", "-w", "--stdin"]
    repo.git("update-ref", "HEAD", subprocess.check_output(command, cwd=repo.path, input=text).decode().strip())
    if rng.random() < 0.5:
        repo.git("notes", "--ref", rng.choice(["commits", "review"]), "add", "-m", f"note {number}")
    return repo.head()


@pytest.mark.parametrize("seed", range(8))
def test_only_messages_change(repo, model, seed):
    rng = random.Random(seed)
    commits = [_random_commit(repo, rng, number) for number in range(6)]
    repo.git("config", "i18n.commitEncoding", rng.choice(["UTF-8", "ISO-8859-1"]))
    repo.stage({"partly": "staged\n"})
    for name in ("partly", "untracked"):
        (repo.path / name).write_text("not staged\n")
    first, last = rng.randrange(2), rng.randrange(3, 6)
    chosen = [f"{commits[0]}..{commits[last]}"] if first else ["--root", commits[last]]

    def facts():
        layout = "--format=%T %an <%ae> %ai %N%x00%B%x00"
        fields = raw(repo, "log", "--reverse", "--encoding=UTF-8", "--notes=*", layout).decode().split("\0")
        return fields[:-1:2], fields[1::2], re.findall(rb"change-id \w+", raw(repo, "log", "--format=raw"))

    (kept, old, extra), state = facts(), local_state(repo)
    model.default = lambda _: rng.choice(["fix: handle a case", "```\nfeat: add → an arrow\n\nA body.\n```"])
    done = repo.cli("reword", *chosen, "--all", "--yes")
    kept_now, new, extra_now = facts()
    assert (kept_now, extra_now, local_state(repo)) == (kept, extra, state)
    assert new != old
    assert (new[:first], new[last + 1 :]) == (old[:first], old[last + 1 :])
    for was, now in zip(old, new, strict=True):
        assert set(was.split("\n")[1:]) <= set(now.split("\n"))
        assert all(part in now for part in re.findall("Zoë|日本|#12", was))
    repo.git("fsck", "--strict")
    undo(repo, done.stderr)
    assert (repo.head(), local_state(repo)) == (commits[-1], state)


def test_a_shallow_clones_oldest_commit_is_refused(topic, tmp_path):
    topic.git("clone", "-q", "--depth=1", topic.path.as_uri(), str(tmp_path / "shallow"))
    done = Repository(tmp_path / "shallow").cli("reword", "--root", "HEAD", "--force", "--yes", status=1)
    assert "shallow" in done.stderr


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        *((line, True) for line in ("wip", "[WIP] add a reader", "fix(io): fix", ".", "asdf", "Update io.py", "")),
        *((line, True) for line in ("address review comments", "more parser work", "fix #12", "try again 2")),
        *((line, True) for line in ("oops, wrong import path", "forgot the changelog")),
        *((line, False) for line in ("fix typo", "docs: add more examples", "Wipe the cache", "修复解析器的崩溃")),
    ],
)
def test_placeholders(line, expected):
    assert is_placeholder(line) is expected
