"""The spinner and the review screen, on a real pseudo-terminal."""

import os
import pty
import re
import subprocess
import sys
import termios
from contextlib import suppress

import pytest
from repository import NEW_READER

COMMAND = [sys.executable, "-P", "-m", "commitwright"]
SUBJECT = "feat: read the trailers that end each packet"


def on_terminal(repo, command, typed="", columns=80, **env):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, columns))
    env = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    with subprocess.Popen(command, cwd=repo.path, stdin=theirs, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        os.write(ours, typed.encode())
        output = b""
        with suppress(OSError):  # how Linux says that the other side has closed
            while block := os.read(ours, 4096):
                output += block
    os.close(ours)
    return output.decode()


def left_on_screen(output):
    lines = []
    for written in re.sub(r"\x1b\[[\d;]*m", "", output).split("\n"):
        line = ""
        for part in written.split("\r"):
            line = part + line[len(part) :]
        lines.append(line.rstrip())
    return [line for line in lines if line]


@pytest.fixture
def ready(project, model):
    project.append(NEW_READER)
    model.default, model.delay = SUBJECT, 0.4
    return project


def test_the_spinner_shows_only_on_a_terminal_and_leaves_no_trace(ready):
    output = on_terminal(ready, [*COMMAND, "suggest"])
    assert "Asking tiny" in output
    assert left_on_screen(output) == [SUBJECT]
    assert on_terminal(ready, [*COMMAND, "suggest"], TERM="dumb") == f"{SUBJECT}\r\n"
    assert ready.cli("suggest").stderr == ""


def test_the_hook_has_a_spinner_too(ready):
    ready.cli("hook", "install")
    output = on_terminal(ready, ["git", "commit", "-q"], GIT_EDITOR=":")
    assert ("Asking tiny" in output, left_on_screen(output), ready.last_message()) == (True, [], SUBJECT)


def test_other_text_is_not_mixed_with_the_spinner(repo):
    work = """if True:
        import sys, time
        from commitwright.cli import say
        from commitwright.cli.spinner import spinner
        with spinner("A label that is longer than the note"):
            time.sleep(0.25); say("note"); time.sleep(0.25)
            print("50%", end="", file=sys.stderr); time.sleep(0.25); print("\\r100%", file=sys.stderr)
    """
    assert left_on_screen(on_terminal(repo, [sys.executable, "-c", work])) == ["commitwright: note", "100%"]


@pytest.mark.parametrize(("columns", "env"), [(30, {"NO_COLOR": "1"}), (200, {}), (40, {"PYTHONIOENCODING": "cp437"})])
def test_the_review_fits_the_terminal_and_commits_the_message_unfolded(ready, model, columns, env):
    model.delay = 0
    output = on_terminal(ready, [*COMMAND, "commit", "--", "-q"], "a\n", columns, **env)
    screen = left_on_screen(output)
    assert max(map(len, screen)) <= columns
    assert all(text in " ".join(" ".join(screen).split()) for text in (SUBJECT, "src/parser.py", "[c]ancel"))
    assert ("\x1b" in output, output.isascii()) == ("NO_COLOR" not in env, "PYTHONIOENCODING" in env)
    assert ready.last_message() == SUBJECT
