"""`split`, `reword` and `pr` on a real pseudo-terminal."""

import pytest
from cli.test_terminal import COMMAND, SUBJECT, left_on_screen, on_terminal
from repository import NEW_READER


def test_split_lists_the_hunks_only_of_a_divided_file(project, model):
    filler = "".join(f"step_{n} = {n}\n" for n in range(12))
    project.commit("feat: add steps", {"a.py": filler, "b.py": filler})
    project.stage(dict.fromkeys(("a.py", "b.py"), f"first = 1\n{filler}last = '{'long ' * 20}'\n"))
    model.default, model.delay = "=== hunks 1-3\nfeat: add the first\n=== hunks 4\nfeat: add the last", 0.4
    output = on_terminal(project, [*COMMAND, "split"], "what\nc\n", 50)
    screen = left_on_screen(output)
    assert "Asking tiny" in output and max(map(len, screen[: screen.index("─" * 50)])) <= 50
    assert {"  1-2  a.py (+2 -0)", "    3  b.py:1 (+1 -0) first = 1", "  feat: add the last"} <= set(screen)
    assert output.count("Commit 2 of 2") == 1 and "feedback comes after f" in output


@pytest.fixture
def topic(project, model):
    project.git("switch", "-qc", "topic")
    project.commit("wip", NEW_READER)
    model.default, model.delay = SUBJECT, 0.4
    return project


@pytest.mark.parametrize("columns", [40, 80])
def test_reword_fits_the_terminal(topic, columns):
    output = on_terminal(topic, [*COMMAND, "reword", "HEAD"], "a\n", columns)
    screen = left_on_screen(output)
    screen = screen[: screen.index("─" * columns)]
    assert "Asking tiny (1 of 1)" in output and max(map(len, screen)) <= columns
    assert (f"  wip | {SUBJECT}" in screen) == (columns == 80)
    assert topic.last_message() == SUBJECT


def test_pr_has_a_spinner(topic):
    output = on_terminal(topic, [*COMMAND, "pr"])
    assert "Asking tiny" in output and "Asking" not in "".join(left_on_screen(output))
