"""What a model is shown of a diff."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes.compact import compact
from commitwright.changes.diff import parse, render
from commitwright.changes.shorten import CUT, excerpts, shorten
from commitwright.engine.small_model.analysis import ChangeAnalysis
from commitwright.engine.small_model.digest import digest
from commitwright.history.context import Context

LONG = "total = " + " + ".join(f"part_{n}" for n in range(90))
CONTEXT = "".join(f"\n     unchanged_{n} = {n}" for n in range(40))
NO_NEWLINE = "\n\\ No newline at end of file"


def patch(lines, name="a.py"):
    return f"diff --git a/{name} b/{name}\n@@ -1,9 +1,9 @@{lines}"


def sides(text):
    return [[line[1:] for line in text.split("\n") if line.startswith(sign)] for sign in "-+"]


def test_a_diff_that_fits_is_unaltered():
    source = "diff --git a/a.py b/a.py\nnew file mode 100644\n@@ -0,0 +1,3 @@\n+import os\n+\n+    go()  "
    test = patch("\n+def test_it_goes():\n+    assert go()", "tests/test_a.py")
    rows = patch("".join(f"\n+{n}" for n in range(60)), "rows.csv")
    change = parse(f"{source}\n{test}\n{rows}")
    assert shorten(render(change), len(render(change))) == render(change)
    assert all(file.hunks in compact(change, 500) for file in change)
    beside_bulk = compact((*change[:2], *parse(patch("\n+1" * 3000, "big.csv"))), 900)
    assert all(file.hunks in beside_bulk for file in change[:2])


def test_a_test_that_does_not_fit_is_its_title():
    test = patch("\n+def test_it_goes():" + "\n+    assert go()" * 200, "tests/test_a.py")
    assert compact(parse(patch("\n+go = 1\n") + test), 700).endswith("\n+test: it goes")


@pytest.mark.parametrize(
    ("edit", "shown"),
    [
        ("\n-        b()\n+    b()", "\n-    b()\n+b()"),
        ("\n-    b()  \n+    b()", "\n-b()  \n+b()"),
        ("\n-    \n+", "\n-    \n+"),
        (f"\n-    b(){NO_NEWLINE}\n+    b()", f"\n-b(){NO_NEWLINE}\n+b()"),
        ("\n-    a()\n     b()\n+    a()", "\n-a()\n b()\n+a()"),
    ],
)
def test_a_diff_that_does_not_fit_keeps_its_difference(edit, shown):
    assert shorten(patch(CONTEXT + edit), 200) == f"file a.py\n@@{shown}"
    assert compact(parse(patch(CONTEXT + edit)), 200).endswith(shown)


def test_long_lines_are_shown_where_they_differ():
    (old,), (new,) = sides(shorten(patch(f"\n-{LONG} + 1\n+{LONG} - 1"), 400))
    assert (old[:8], old[-11:], new[-11:]) == ("total = ", "part_89 + 1", "part_89 - 1")


def test_new_line_endings_do_not_bury_an_edit():
    old = [f"line_{n} = {n}" for n in range(300)]
    new = [*old[:250], "limit = 7", *old[251:]]
    text = compact(
        parse(patch("".join(f"\n-{line}" for line in old) + "".join(f"\n+{line}\r" for line in new))), 600
    ).split("\n")
    assert text[0] == "modified a.py (+300 -300, line endings now CRLF)"
    assert [line for line in text[2:] if line[0] != " "] == [
        "-line_250 = 250",
        "+limit = 7",
    ]


TEXTS = st.lists(st.sampled_from([" ", "\t", "a", "b", "x" * 120]), max_size=7).map("".join)
LINES = st.lists(st.tuples(st.sampled_from("+- "), TEXTS).map("".join), max_size=12)


@given(LINES, st.integers(0, 1500))
def test_sides_that_differ_never_look_the_same(lines, limit):
    whole = patch("".join(f"\n{line}" for line in lines))
    text = shorten(whole, limit)
    assert len(text) <= limit
    (old, new), (shown_old, shown_new) = sides(whole), sides(text)
    if not set(old) & set(new):
        assert not set(shown_old) & set(shown_new)
        assert not text or text.endswith(CUT) or (len(shown_old), len(shown_new)) == (len(old), len(new))
    short = excerpts(lines, 40)
    assert all(short[f"-{a}"][1:] != short[f"+{b}"][1:] for a in old for b in new if a != b)


@pytest.mark.parametrize(
    ("edit", "shown"),
    [
        ("\n-    b()\n+b()", ["-    b()", "+b()"]),
        ('\n-sep = "  "\n+sep = " "', ['-sep = "  "', '+sep = " "']),
        ("\n-const a = 1\n+let a = 1", ["-const a = 1", "+let a = 1"]),
        (f"\n-b(){NO_NEWLINE}\n+b()", ["-b() (no newline)", "+b()"]),
        ("\n-b()\n+b()\r", ["-b()", "+b() (CRLF)"]),
        ("\n-    const a = 1;\n+    const a = 2;", ["-a = 1", "+a = 2"]),
    ],
)
def test_the_digest_shows_what_its_short_lines_would_hide(edit, shown):
    assert digest(ChangeAnalysis(parse(patch(edit)), Context()), 300).split("\n") == ["Files: a.py", *shown]


def test_the_digest_shows_the_end_of_a_long_line():
    (old,), (new,) = sides(digest(ChangeAnalysis(parse(patch(f"\n-{LONG},\n+{LONG}")), Context()), 300))
    assert (old[-8:], new[-7:]) == ("part_89,", "part_89")


def test_the_encoder_reads_what_its_checkpoints_were_trained_on():
    from commitwright.papers.arc_pr.encoder import input_text

    edit = f"\n     if a:\n-        b()\n+\n+    b() {NO_NEWLINE}"
    assert input_text(patch(edit), 96) == "file a.py\n if a:\n-b()\n+b()"
    assert input_text(render(parse(patch("\n+    b()" * 5000))), 6) == "file a.py\n+b()"
