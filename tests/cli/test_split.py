"""`split` as a user meets it. tests/splitting/test_nothing_is_lost.py covers its safety."""

import json

import pytest

FILLER = "".join(f"step_{n} = {n}\n" for n in range(12))
RETRY = (
    "def retry_upload(socket):\n    for attempt in range(3):\n        socket.reconnect(attempt)\n    return socket\n"
)
PRICE = "def round_price(amount):\n    cents = amount * 100\n    cents = int(cents)\n    return cents / 100\n"
REPLY = "=== hunks 2, 3\nfeat: round prices\n\n=== hunks 1, 4\nFeat: retry uploads."


@pytest.fixture
def mixed(project):
    """Two functions in one file, each with its test."""
    project.commit("feat: add the shop", {"src/shop.py": FILLER})
    project.stage(
        {
            "src/shop.py": RETRY + FILLER + PRICE,
            "tests/test_money.py": "assert round_price(1.234) == 1.23\n",
            "tests/test_network.py": "assert retry_upload(flaky)\n",
        }
    )
    return project


def planned(repo, *args):
    commits = json.loads(repo.cli("split", "--json", *args).stdout)["commits"]
    return [commit["files"] for commit in commits]


def subjects(repo, count):
    return repo.git("log", "--reverse", f"-{count}", "--format=%s").split("\n")


def test_rules_put_one_file_into_two_commits_with_their_tests(mixed):
    head = mixed.head()
    assert planned(mixed) == [["src/shop.py", "tests/test_network.py"], ["src/shop.py", "tests/test_money.py"]]
    assert "@@ 2 src/shop.py:17 (+4 -0) def round_price(amount):" in mixed.cli("split", "--dry-run", "--yes").stdout
    assert mixed.head() == head
    mixed.cli("split", "--", "--signoff", input="\n")
    assert mixed.git("show", "HEAD~:src/shop.py") == (RETRY + FILLER).strip()
    assert "retry_upload" in subjects(mixed, 2)[0] and "Signed-off-by" in mixed.last_message()


def test_one_purpose_stays_one_commit_with_its_test_docs_and_lockfile(project):
    files = {
        "src/upload.py": f"import backoff\n{RETRY}",
        "tests/test_upload.py": "assert retry_upload(flaky)\n",
        "docs/upload.md": "An upload is tried three times.\n",
        "requirements.txt": "backoff\n",
        "uv.lock": 'name = "backoff"\n',
    }
    project.stage(files)
    assert planned(project) == [sorted(files)]
    assert "commitwright split" not in project.cli("commit", "--yes").stderr


def test_commit_mentions_split_for_a_change_that_is_clearly_two(repo):
    repo.stage({"net/upload.py": RETRY, "billing/price.py": PRICE})
    assert "`commitwright split`" in repo.cli("commit", input="c\n", status=1).stderr
    assert planned(repo) == [["billing/price.py"], ["net/upload.py"]]


def test_a_doubt_names_its_commit(mixed, model):
    model.default = REPLY.replace("round prices", "add retry_upload")
    assert "commit 1: check the message: it names retry_upload" in mixed.cli("split", "--dry-run").stderr


def test_files_that_history_changes_together_stay_together(repo):
    repo.extend((f"fix: part {n}", {"a/one.c": f"{n}\n", "b/two.c": f"{n}\n"}, "A <a@example.com>") for n in range(4))
    repo.append({"a/one.c": "apples\n", "b/two.c": "bridges\n", "c/three.c": "clouds\n"})
    assert planned(repo) == [["a/one.c", "b/two.c"], ["c/three.c"]]


def test_the_settings_of_pre_commit_come_first(mixed, model):
    mixed.stage({".pre-commit-config.yaml": "repos: []\n"})
    model.default = "=== hunks 2-5\nfeat: extend the shop\n=== hunks 1\nchore: add hooks"
    assert planned(mixed)[0] == [".pre-commit-config.yaml"]


def test_one_request_gives_groups_order_and_repaired_messages(mixed, model):
    model.default = REPLY
    mixed.cli("split", "--yes", "--hint", "uploads timed out. Fixes #22")
    assert subjects(mixed, 2) == ["feat: round prices", "feat: retry uploads"]
    assert "Fixes #22" in mixed.last_message() and "#22" not in mixed.git("log", "-1", "--format=%B", "HEAD~")
    assert mixed.git("show", "HEAD~:src/shop.py") == (FILLER + PRICE).strip()
    (prompt,) = model.prompts
    assert "feat: add the shop" in prompt and "uploads timed out" in prompt and prompt.count("Reply with") == 1


def test_secrets_and_excluded_files_are_committed_but_never_sent(project, model):
    rows = [f"user{n},plain,Zq8vK2x{n}Lm\n" for n in range(30)]
    project.commit("feat: add users", {"users.csv": "".join(["name,role,password\n", *rows])})
    (project.path / ".commitwright.toml").write_text('exclude = ["internal/"]\n')
    rows[10], rows[25] = "ann,admin,hunter2Xy9\n", "bob,admin,tr0ub4dorQ\n"
    project.stage({"users.csv": "".join(["name,role,password\n", *rows]), "internal/merger.txt": "buy Initech\n"})
    model.default, staged = "=== hunks 2\nfeat: add bob\n=== hunks 1, 3\nfeat: add ann", project.git("write-tree")
    project.cli("split", input="f\nswap them\na\n")
    assert len(model.prompts) == 2 and "swap them" in model.prompts[1] and "feat: add bob" in model.prompts[1]
    for hidden in ("hunter2", "tr0ub4dor", "Zq8vK2x", "Initech", "merger"):
        assert hidden not in "".join(model.prompts)
    assert "bob,admin,tr0ub4dorQ" in project.git("show", "HEAD~:users.csv")
    assert project.git("rev-parse", "HEAD^{tree}") == staged


def test_a_change_of_excluded_files_alone_asks_no_model(mixed, model):
    (mixed.path / ".commitwright.toml").write_text('exclude = ["*.py"]\n')
    assert len(planned(mixed)) == 1
    assert not model.requests


def test_a_change_too_large_for_one_request_is_grouped_by_rules(mixed, model):
    mixed.stage({f"src/copy_{n}.py": "assert retry_upload(flaky)\n" for n in range(9)})
    assert "do not fit" in mixed.cli("split", "--yes", env={"COMMITWRIGHT_DIFF_CHARS": "500"}).stderr
    assert subjects(mixed, 2) == ["fix: handle the edge case"] * 2


def test_an_edited_plan_outlasts_its_faults_and_a_rejection(mixed, model):
    model.default, head = REPLY, mixed.head()
    faulty = {"GIT_EDITOR": "sed -i -e 's/round prices/my own words/' -e '/^@@ 3/d'"}
    assert "missing from the plan: 3" in mixed.cli("split", input="e\na\nc\n", env=faulty, status=1).stderr
    assert "missing from the plan: 3" in mixed.cli("split", "--yes", status=1).stderr
    hook = mixed.path / ".git/hooks/pre-commit"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    mended = {"GIT_EDITOR": r"printf '=== commit\n@@ 3\n' >>"}
    assert "is kept in" in mixed.cli("split", input="e\na\n", env=mended, status=1).stderr
    assert mixed.head() == head
    mixed.cli("split", "--yes", "--", "--no-verify")
    assert subjects(mixed, 3)[:2] == ["feat: my own words", "feat: retry uploads"]
    assert mixed.last_message().startswith("test")
    assert len(model.requests) == 1 and not list(mixed.path.glob(".git/commitwright/plans/*"))


@pytest.mark.parametrize(
    ("revised", "expected"),
    [
        (
            "=== hunks 1, 4\nfeat: retry\n=== hunks 2, 3\nfeat: Round prices",
            "feat: Round prices\n\nTax law.\n\nFixes #7",
        ),
        ("=== hunks 1, 4\nfeat: retry\n=== hunks 2, 3\nfeat: round up", "feat: round up\n\nTax law.\n\nFixes #7"),
        ("=== hunks 1-4\nfeat: extend it", "feat: extend it\n\nTax law.\n\nBad wifi.\n\nFixes #7\n\nAcked-by: Ann"),
    ],
)
def test_feedback_keeps_what_the_user_wrote(mixed, model, revised, expected):
    model.script, model.default = [REPLY], revised
    edits = r"s/round prices/Round prices\n\nTax law.\n\nFixes #7/; s/retry uploads/&\n\nBad wifi.\n\nAcked-by: Ann/"
    mixed.cli("split", input="e\nf\nregroup\nf\nagain\na\n", env={"GIT_EDITOR": f"sed -i '{edits}'"})
    assert mixed.git("log", "-1", "--format=%B") == expected
    assert "Acked-by: Ann" in mixed.git("log", "-2")


def test_feedback_can_ask_for_a_body_and_a_ticket(mixed, model):
    model.script = [REPLY, f"{REPLY}\n\nThe network drops.\n\nFixes #7"]
    mixed.cli("split", input="f\nsay why we retry, and that it fixes #7\na\n")
    assert mixed.git("log", "-1", "--format=%b") == "The network drops.\n\nFixes #7"


def test_a_change_that_is_altered_meanwhile_is_not_committed(mixed, model):
    head, model.default = mixed.head(), lambda _: mixed.stage({"late.txt": "late\n"}) or REPLY
    assert "was altered" in mixed.cli("split", "--yes", status=1).stderr
    assert mixed.head() == head


def test_refusals(mixed):
    head = mixed.head()
    assert "pass --yes" in mixed.cli("split", status=1).stderr
    assert "neither --amend" in mixed.cli("split", "--", "-a", status=1).stderr
    mixed.git("update-ref", "MERGE_HEAD", "HEAD~")
    assert "a merge is in progress" in mixed.cli("split", "--yes", status=1).stderr
    mixed.git("reset", "-q")
    assert "nothing is staged" in mixed.cli("split", "--yes", status=1).stderr
    assert mixed.head() == head
