"""How the command and the hook offer a draft that is not sure."""

import json

import pytest
from hooking import DRAFT, commit
from repository import NEW_READER

UNSURE = {"src/parser.py": "flush_queue()\n"}
SUBJECT = "call flush_queue in parser.py"


@pytest.fixture
def hooked(project):
    project.cli("hook", "install")
    project.append(UNSURE)
    return project


@pytest.mark.parametrize(("files", "sure"), [(NEW_READER, True), (UNSURE, False)])
def test_suggest_says_whether_it_is_sure(project, files, sure):
    project.append(files)
    done = project.cli("suggest", "--json")
    assert json.loads(done.stdout)["sure"] is sure
    assert done.stderr.count("would do better") == done.stderr.count("\n") == (not sure)


@pytest.mark.parametrize("mark", ["#", ";", "auto"])
def test_the_hook_offers_it_as_a_comment(hooked, mark):
    hooked.git("config", "core.commentChar", mark)
    head = hooked.head()
    assert commit(hooked).returncode == 1
    assert hooked.head() == head
    done = commit(hooked, "-s", editor="sed -i '2s/^. //'")
    assert done.stderr == ""
    assert hooked.last_message().endswith(f"{SUBJECT}\n\nSigned-off-by: Tester <tester@example.com>")


@pytest.mark.parametrize(
    ("cleanup", "flags"),
    [
        ("whitespace", ()),
        ("scissors", ()),
        ("default", ("--cleanup=verbatim",)),
        ("default", ("--no-status", "--cleanup=whitespace")),
        ("default", ("--no-edit",)),
    ],
)
def test_where_a_comment_would_be_committed_the_hook_only_names_it(hooked, cleanup, flags):
    hooked.git("config", "commit.cleanup", cleanup)
    done = commit(hooked, "--allow-empty-message", *flags)
    assert (done.returncode, done.stderr.count("\n")) == (0, 1)
    assert SUBJECT in done.stderr
    assert SUBJECT not in hooked.last_message()


@pytest.mark.parametrize("trailer", ["Fixes: #3", "refs: ABC-1", "Reviewed-by: Tester"])
def test_a_trailer_does_not_count_as_a_message(project, trailer):
    project.cli("hook", "install")
    project.append(NEW_READER)
    commit(project, "--trailer", trailer)
    assert project.last_message() == f"{DRAFT}\n\n{trailer}"


def test_a_template_that_starts_a_subject_is_no_trailer(hooked):
    (hooked.path / ".git/template").write_text("fix: the\n")
    commit(hooked, "-t", ".git/template", editor="sed -i '1s/$/ queue/'")
    assert hooked.last_message() == "fix: the queue"


def test_a_count_of_files_leaves_none_out(repo):
    paths = [*(f"lib/part{number}.py" for number in range(5)), "lib/tests/test_parts.py", "lib/README.md"]
    repo.commit("feat: add the parts", dict.fromkeys(paths, "one\n"))
    repo.stage({path: f"{number} + {number}\n" * 20 for number, path in enumerate(paths)})
    assert repo.suggest().endswith(": update 7 files in lib")
