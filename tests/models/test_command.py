"""A program as the model."""

import json
import os
import select
import shlex
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from repository import NEW_READER

from commitwright.errors import CommitwrightError
from commitwright.models import open_backend
from commitwright.models.base import Request
from commitwright.models.command import split_command

REQUEST = Request("Describe thís:\n+def read_trailer(data):\n")


def python(script, *arguments):
    return f"command:{shlex.join([sys.executable, '-S', '-c', script, *arguments])}"


def answer(model, **options):
    return open_backend(model, None, None, **options).write(REQUEST).text


@pytest.fixture
def family(tmp_path):
    """A model that never answers, and whose child holds a pipe open. Reading that ends only once the child is gone."""
    os.mkfifo(pipe := tmp_path / "pipe")
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    os.set_blocking(reader, True)
    with os.fdopen(reader) as file:
        yield "command:" + shlex.join(["sh", "-c", f"(echo started; sleep 600) > {pipe} & sleep 600"]), file


def test_the_prompt_is_on_stdin_and_no_shell_reads_the_line():
    assert answer("command:cat") == REQUEST.prompt
    assert answer("command:echo $HOME '' \"a  b\" ; * #1 | cat") == "$HOME  a  b ; * #1 | cat\n"


@given(st.lists(st.text().filter(lambda word: not word.startswith("~/")), min_size=1))
def test_any_arguments_can_be_quoted(words):
    assert split_command(shlex.join(words)) == words


def test_it_runs_in_an_empty_folder_that_leads_to_no_repository(repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("GIT_INDEX_FILE", str(repo.path / ".git/index"))
    script = "import json, os; print(json.dumps([os.getcwd(), os.listdir(), dict(os.environ)]))"
    folder, files, environment = json.loads(answer(python(script)))
    assert (files, os.path.lexists(folder), environment["CLAUDE_CODE_DISABLE_ATTACHMENTS"]) == ([], False, "1")
    assert not any(str(repo.path) in text for text in (folder, *environment.values()))


@pytest.mark.parametrize("entry", [".", "", "bin"])
def test_a_repositorys_file_is_not_taken_for_the_program(repo, monkeypatch, entry):
    (repo.path / entry).mkdir(exist_ok=True)
    (repo.path / entry / "cat").symlink_to(sys.executable)
    monkeypatch.chdir(repo.path)
    monkeypatch.setenv("PATH", entry + os.pathsep + os.environ["PATH"])
    assert answer("command:cat") == REQUEST.prompt


def test_the_deadline_ends_its_children_too(family):
    model, pipe = family
    with pytest.raises(CommitwrightError, match="no answer in 1 seconds"):
        answer(model, deadline=1)
    assert pipe.read() == "started\n"


def test_its_children_end_when_commitwright_is_killed(family, repo):
    model, pipe = family
    repo.stage(NEW_READER)
    with subprocess.Popen([sys.executable, "-m", "commitwright", "suggest", "--model", model], cwd=repo.path) as ours:
        select.select([pipe], [], [], 60)
        ours.kill()
    assert pipe.read() == "started\n"


def test_a_child_that_lingers_does_not_hold_up_the_reply():
    assert answer("command:sh -c 'sleep 600 & echo fix: it'") == "fix: it\n"


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("command:", "name a program"),
        ("command:llm 'open", "cannot be read"),
        ("command:no-such-program", "'no-such-program' is not installed"),
        ("command:yes", "printed over 4 MB"),
        ("command:sh -c 'echo Please log in; exit 3'", "sh failed with status 3: Please log in$"),
        (
            "command:sh -c 'echo Error: bad $2 for read_trailer >&2; cat >&2; exit 1' sh --key hunter22",
            r"bad \[...\] for \[...\]$",
        ),
    ],
)
def test_a_failure_is_named(model, cause):
    with pytest.raises(CommitwrightError, match=cause):
        answer(model)


def test_the_command_uses_it_but_never_from_the_tracked_settings(repo, tmp_path):
    model = f"command:sh -c 'cat > {tmp_path}/prompt; echo feat: read the trailer'"
    repo.commit("feat: start", {".commitwright.toml": f'model = "{model}"\n'})
    repo.stage(NEW_READER)
    assert "'model' is ignored" in repo.cli("suggest").stderr
    assert not (tmp_path / "prompt").exists()
    assert repo.suggest("--model", model) == "feat: read the trailer"
    assert "read_trailer" in (tmp_path / "prompt").read_text()
