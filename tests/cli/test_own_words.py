"""Nothing that a person wrote is lost or put to another use: hints, feedback, amended and edited messages."""

import shutil
import subprocess
import sys

import pytest
from repository import NEW_READER, Repository

from commitwright.git import staged
from commitwright.store import fingerprint

ANN = "Reported-by: Ann Lee <ann@example.com>"
CHANGE_ID = "Change-Id: I9fceb02d0ae598e95dc970b74767f19372d61af8"
BODY = f"Clients need them.\n#130 has   more.\n\n    indented\n\n{ANN}\n{CHANGE_ID}"
FOOTER = {"src/parser.py": "def read_footer(data):\n    return data\n"}
MINE = "feat: my own words"


@pytest.fixture
def ready(project):
    project.append(NEW_READER)
    return project


@pytest.fixture
def gate(ready):
    """A hook that rejects every commit until it is deleted."""
    path = ready.path / ".git/hooks/commit-msg"
    path.write_text("#!/bin/sh\nexit 1\n")
    path.chmod(0o755)
    return path


def typing(text):
    return {"GIT_EDITOR": f"echo '{text}' >"}


def raw_message(repo):
    commit = subprocess.run(["git", "cat-file", "commit", "HEAD"], cwd=repo.path, capture_output=True).stdout
    return commit.partition(b"\n\n")[2]


def saved_texts(repo):
    return sorted(path.read_text().strip() for path in repo.path.glob(".git/commitwright/messages/*.txt"))


@pytest.mark.parametrize("body", [(), ("--body",)])
@pytest.mark.parametrize("backend", ["none", "tiny", "smol:135m"])
def test_a_hints_trailers_and_breaking_mark_reach_the_message(ready, model, backend, body):
    if backend != "tiny" and not body:
        model.default = (200, {"choices": [{"text": " read trailers", "finish_reason": "stop"}]}, {})
    hint = f"Packets grew, fixes #22. BREAKING CHANGE: v1 packets are refused. {ANN}\n{CHANGE_ID}"
    message = ready.suggest("--hint", hint, "--model", backend, *body)
    assert "!: " in message.partition("\n")[0]
    assert "\n\nBREAKING CHANGE: v1 packets are refused.\nFixes #22\n\n" in message
    assert ready.git("interpret-trailers", "--parse", input=f"{message}\n") == f"{ANN}\n{CHANGE_ID}"
    assert "ann@example.com" not in str(model.requests)


def test_a_hint_gives_the_type_or_the_reason(ready, model):
    model.default = "feat(parser): read trailers"
    assert ready.suggest("--hint", "fix crash on first run") == "fix(parser): read trailers"
    assert ready.suggest("--hint", "fix crash on first run", "--model", "none") == "fix(parser): fix crash on first run"
    line, reason = ready.suggest("--hint", "Builds were failing", "--model", "none").split("\n\n")
    assert (line.startswith("feat(parser): add read_trailer"), reason) == (True, "Builds were failing")


def test_a_hint_is_never_cut_short(ready, model):
    long = "support trailers at the very end of each of the longer packets that old clients send"
    assert long in " ".join(ready.suggest("--hint", long, "--model", "none").split())
    assert ready.suggest("--hint", "feat(io)!: ABC-7 read more (#3)\n- one\n- two", "--model", "none") == (
        "feat(io)!: ABC-7 read more (#3)\n\n- one\n- two"
    )
    assert ready.suggest("--hint", "[ABC-7] Fix: lost ends", "--model", "none").endswith(": lost ends [ABC-7]")
    hint = f"The token check broke in {ready.head()}."
    assert ready.suggest("--hint", hint).endswith(f"\n\n{hint}")


@pytest.mark.parametrize(
    ("header", "start", "end"),
    [("{emoji} {Subject}", "💥 Drop v1", "use v2"), ("{Area}: {Subject}", "Parser: Drop v1", "use v2")],
)
def test_other_conventions_mark_a_breaking_change(repo, header, start, end):
    repo.grow(16, header).append(NEW_READER)
    assert repo.suggest("--hint", f"drop v1. BREAKING CHANGE: {end}") == f"{start}\n\nBREAKING CHANGE: {end}"


def test_feedback_revises_the_last_message_and_leaves_the_hint(ready, model):
    model.script = ["feat: read the trailers of packets", "feat: make it shorter", "feat: read trailers"]
    ready.cli("commit", "--hint", "Clients ask. Fixes #22", input="r\nmake it shorter\na\n")
    assert ready.last_message() == "feat: read trailers\n\nFixes #22"
    assert all(text in model.prompts[-1] for text in ("feat: read the trailers of packets", "shorter", "Clients ask."))


def test_feedback_needs_a_chat_model(ready):
    draft = ready.suggest("--hint", "Clients ask.")
    done = ready.cli("commit", "--hint", "Clients ask.", input="add less\nr\nmake it shorter\na\n")
    assert "feedback needs a chat model" in done.stderr
    assert ready.last_message() == draft


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("feat(parser): first try", "feat: read footers"),
        ("feat!: ABC-12 first try (#34)", "feat!: ABC-12 read footers (#34)"),
        ("[4821] feat: first try", "[4821] feat: read footers"),
        ("feat(ABC-12): first try", "feat(ABC-12): read footers"),
        ("feat: [skip ci] first try", "feat: read footers [skip ci]"),
        ("feat: first try [skip ci].", "feat: read footers [skip ci]"),
        ("feat: first ***NO_CI*** try (#34)", "feat: read footers ***NO_CI*** (#34)"),
        ("feat: a first try that\nwraps [skip ci]", "feat: read footers [skip ci]"),
        ("fixup! feat: earlier", "fixup! feat: earlier"),
    ],
)
def test_amend_replaces_only_the_words_of_the_subject(ready, model, old, new):
    ready.git("commit", "-qm", f"{old}\n\n{BODY}")
    ready.append(FOOTER)
    model.default = "feat: read footers"
    assert ready.suggest("--amend") == f"{new}\n\n{BODY}"
    ready.cli("commit", "--yes", "--", "--amend")
    assert ready.last_message() == f"{new}\n\n{BODY}"


@pytest.mark.parametrize(
    ("old", "kept"),
    [
        ("fix: guard against CVE-2024-1234", "Refs: CVE-2024-1234"),
        ("fix: add a guard that partly fixes #22", "fix: add a guard that partly fixes #22"),
        ("feat: first try\nClients need it", "Clients need it"),
        ("feat: first try\n- one\n- two", "- one\n- two"),
        ("feat: first try\n\nBREAKING CHANGE: none", "BREAKING CHANGE: none"),
    ],
)
def test_amend_keeps_references_and_a_body_without_a_blank_line(ready, model, old, kept):
    ready.git("commit", "-qm", old)
    model.default = "feat: read footers"
    assert ready.suggest("--amend") == f"feat: read footers\n\n{kept}"


@pytest.mark.parametrize("hint", ["Breaking changes: none", "TODO: close #31 once deployed", "Not sure this fixes #22"])
def test_a_hint_that_denies_or_postpones_stays_as_typed(ready, hint):
    line, body = ready.suggest("--hint", hint).split("\n\n")
    assert (line.startswith("feat(parser): add read_trailer"), body) == (True, hint)


@pytest.mark.parametrize("flag", ["--dry-run", "--short", "--porcelain", "--long"])
def test_a_dry_run_removes_no_message(ready, flag):
    assert "nothing was committed" in ready.cli("commit", "--", flag, input="e\n", env=typing(MINE)).stderr
    ready.cli("commit", "--yes")
    assert (ready.last_message(), saved_texts(ready)) == (MINE, [])


def test_a_hinted_message_is_offered_after_restaging(ready, gate):
    ready.cli("commit", "--yes", "--hint", "add guard. Customers lost uploads. Fixes #9", status=1)
    gate.unlink()
    ready.append(FOOTER)
    assert "from an earlier hint" in ready.cli("commit", "--hint", "add more", input="c\n", status=1).stderr
    ready.cli("commit", input="a\n")
    assert ready.last_message().endswith("add guard\n\nCustomers lost uploads.\n\nFixes #9")
    assert saved_texts(ready) == []


@pytest.mark.parametrize(("answer", "flags"), [("a", ()), ("e", ()), ("a", ("--", "--edit"))])
def test_a_hints_line_is_never_taken_for_a_comment(ready, answer, flags):
    ready.git("config", "commit.cleanup", "strip")
    ready.cli(
        "commit", "--hint", "add guard\n#130 was the cause", *flags, input=f"{answer}\n", env={"GIT_EDITOR": "true"}
    )
    assert ready.last_message().endswith("add guard\n\n#130 was the cause")


def test_amend_offers_the_old_message_and_no_edit_keeps_it(ready, model):
    old = f"Work on #7 for now\n\n{BODY}"
    ready.git("commit", "-qm", old)
    assert ready.suggest("--amend", "--system", "floor").endswith(f"\n\nRefs: #7\n{ANN}\n{CHANGE_ID}")
    ready.append(FOOTER)
    ready.cli("commit", "--yes", "--", "--amend", "--no-edit")
    assert (ready.last_message(), ready.git("status", "--short"), model.requests) == (old, "", [])
    ready.cli("commit", "--hint", "Acked-by: Bo", "--", "--amend", "--no-edit")
    assert (ready.last_message(), model.requests) == (old.replace(ANN, f"Acked-by: Bo\n{ANN}"), [])
    old = ready.last_message()
    ready.cli("commit", "--", "--amend", input="o\n2\na\n")
    assert ready.last_message() == old


@pytest.mark.parametrize("operation", ["merge --no-ff", "cherry-pick", "cherry-pick -n", "revert", "merge --squash"])
def test_the_message_that_git_prepared_is_kept(repo, operation):
    repo.commit("feat: start", {"a.txt": "one\n"})
    repo.git("checkout", "-qb", "side")
    repo.commit(f"feat!: take two\n\n{BODY}", {"a.txt": "two\n"})
    repo.git("checkout", "-q", "-b", "other", "side" if operation == "revert" else "main")
    repo.commit("feat: take three", {"a.txt": "three\n"})
    assert repo.git(*operation.split(), "side", check=False).returncode == 1
    repo.stage({"a.txt": "four\n"})
    repo.cli("commit", "--yes")
    message = repo.last_message()
    assert "Conflicts" not in message
    if operation == "merge --squash":
        assert "!: " in message.partition("\n")[0]
        assert "    Clients need them." in message
        assert message.endswith(f"\n\n{ANN}")
    else:
        starts = {
            "merge": "Merge branch 'side'",
            "revert": 'Revert "feat!',
            "cherry-pick": f"feat!: take two\n\n{BODY}",
        }
        assert message.startswith(starts[operation.split()[0]])


def test_an_edited_message_outlasts_hints_edits_and_cancelling(ready, gate):
    hint = ("--hint", "Clients ask.")
    ready.cli("commit", *hint, input="e\n", env=typing("feat: first words"), status=1)
    assert "\nfeat: first words\n" in ready.cli("commit", *hint, input="e\n", env=typing(MINE), status=1).stderr
    ready.cli("commit", *hint, input="e\nc\n", env=typing(""), status=1)
    ready.cli("commit", *hint, input="o\n3\na\n", status=1)
    assert {"feat: first words", MINE} < set(saved_texts(ready))
    gate.unlink()
    ready.cli("commit", "--yes", *hint)
    assert (ready.last_message(), saved_texts(ready)) == (MINE, [])


def test_after_restaging_it_is_offered_but_never_committed_unseen(ready, gate):
    head = ready.head()
    ready.cli("commit", input="e\n", env=typing(MINE), status=1)
    gate.unlink()
    ready.append(FOOTER)
    assert "--yes leaves the message" in ready.cli("commit", "--yes").stderr
    assert ready.last_message() != MINE
    ready.git("reset", "--soft", head)
    ready.cli("commit", input="a\n")
    assert (ready.last_message(), saved_texts(ready)) == (MINE, [])


@pytest.mark.parametrize("flags", [(), ("--", "--edit")])
def test_an_edit_outlasts_ctrl_c(ready, gate, flags):
    gate.write_text("#!/bin/sh\nkill -INT 0\n")
    editor = {"GIT_EDITOR": f"f() {{ echo '{MINE}' >\"$1\"; {':' if flags else 'kill -INT 0'}; }}; f"}
    ready.cli("commit", *flags, input="a\n" if flags else "e\n", env=editor, status=1, start_new_session=True)
    gate.unlink()
    ready.cli("commit", input="a\n")
    assert ready.last_message() == MINE


def test_a_saved_message_does_not_replace_a_newer_one(ready, gate):
    ready.cli("commit", input="e\n", env=typing(MINE), status=1)
    gate.unlink()
    ready.git("commit", "-qm", f"feat: later\n\n{BODY}")
    ready.cli("commit", "--yes", "--", "--amend")
    assert ready.last_message().startswith("feat(parser): add ")
    assert ready.last_message().endswith(BODY)


def test_a_message_saved_without_a_record_is_found(ready):
    pending = staged.staged(staged.open_repo(ready.path))
    path = ready.path / f".git/commitwright/messages/{fingerprint(pending.base, pending.patch)[:12]}.txt"
    path.parent.mkdir()
    path.write_text("#130 Guard the café\n")
    ready.cli("commit", "--yes", "--hint", "Clients ask.")
    assert (ready.last_message(), path.exists()) == ("#130 Guard the café", False)


SCISSORS = b"------------------------ >8 ------------------------"
TYPED = b"\nfeat: caf\xc3\xa9  \r\n\n\n#130 one\n; two\n #three\n# %b\nfour\n; %b\nfive\n\n" % (SCISSORS, SCISSORS)


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({}, []),
        ({}, ["-v"]),
        ({}, ["--cleanup", "verbatim"]),
        ({"core.commentChar": ";", "commit.verbose": "true"}, []),
        ({"core.commentChar": "auto"}, []),
        ({"commit.cleanup": "whitespace"}, []),
        ({"commit.cleanup": "scissors"}, []),
        ({"commit.cleanup": "verbatim"}, ["--clean=strip"]),
        ({"i18n.commitEncoding": "ISO-8859-1"}, []),
    ],
)
def test_the_editors_text_is_treated_as_git_treats_it(repo, tmp_path, monkeypatch, settings, flags):
    repo.stage(NEW_READER)
    for name, value in settings.items():
        repo.git("config", name, value)
    (tmp_path / "typed").write_bytes(TYPED.replace(b"\xc3", b"") if "i18n.commitEncoding" in settings else TYPED)
    monkeypatch.setenv("GIT_EDITOR", f"cp {tmp_path / 'typed'}")
    twin = Repository(shutil.copytree(repo.path, tmp_path / "twin"))
    twin.git("commit", "-q", *flags)
    repo.cli("commit", "--", "-q", *flags, input="e\n")
    assert raw_message(repo) == raw_message(twin)


def test_messages_are_in_the_commit_encoding(ready):
    ready.git("config", "i18n.commitEncoding", "ISO-8859-1")
    assert "cannot hold" in ready.cli("commit", "--yes", "--hint", "It cost 5 €.", status=1).stderr
    ready.cli("commit", "--yes", "--hint", "The café asked.", "--", "-q")
    assert raw_message(ready).endswith(b"\n\nThe caf\xe9 asked.\n")
    pipe = f"{sys.executable} -P -m commitwright suggest --amend | git commit -q --amend -F -"
    subprocess.run(pipe, shell=True, cwd=ready.path, check=True)
    assert raw_message(ready).endswith(b"\n\nThe caf\xe9 asked.\n")
