import difflib
import random

from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes.compact import compact
from commitwright.changes.diff import parse, render
from commitwright.changes.grounding import evidence, ungrounded
from commitwright.git.repo import Repo
from commitwright.git.staged import staged

TRICKY = ["-- a/x", "++ b/x", "@@ -1 +1 @@", "diff --git a/x b/x", "- ", "\\ No newline", "", " ", "plain", "é"]
lines = st.lists(st.sampled_from(TRICKY), max_size=8)


def test_counts_and_names_agree_with_git(repo):
    chance = random.Random(0)
    names = [f"{n}" + "".join(chance.choices(['"', " ", "é", "\\", "a", " b/x", "-"], k=4)) + "z" for n in range(60)]

    def contents():
        return {name: "".join(f"{line}\n" for line in chance.choices(TRICKY, k=chance.randint(1, 9))) for name in names}

    repo.commit("start", contents())
    repo.stage(contents())
    rows = (row.split("\t") for row in repo.git("diff", "--cached", "--numstat", "-z").strip("\0").split("\0"))
    change = parse(staged(Repo(repo.path)).patch)
    assert [(file.path, file.additions, file.deletions) for file in change] == [(n, int(a), int(d)) for a, d, n in rows]
    assert parse(render(change)) == change


@given(st.lists(st.tuples(lines, lines), max_size=4))
def test_plain_diffs_are_split_into_their_files(pairs):
    diffs = [list(difflib.unified_diff(*pair, f"a/{n}.py", f"b/{n}.py", lineterm="")) for n, pair in enumerate(pairs)]
    change = parse("".join(f"{line}\n" for diff in diffs for line in diff))
    assert [(file.path, file.added) for file in change] == [
        (f"{n}.py", [line[1:] for line in diff[2:] if line[0] == "+"]) for n, diff in enumerate(diffs) if diff
    ]


@given(
    st.lists(
        st.sampled_from(["\ndiff --git ", "\n@@", "\n--- ", "\n+++ ", "\nrename to ", '"', "\\", "\n+"])
        | st.text(max_size=4)
    )
)
def test_any_text_parses_and_compacts(parts):
    assert len(compact(parse("".join(parts)), 600)) < 1500


def test_names_must_occur_in_the_change():
    shown = evidence(parse("diff --git a/src/io.py b/src/io.py\n@@ -0,0 +1 @@\n+readAll(1.2.3)"), "ABC-12-login")
    assert ungrounded("ABC-12 use `readAll` v1.2.3 in src/io.py, e.g. on macOS", shown) == []
    assert ungrounded("ABC-1 use `write` 1.2.4 in read_all of lib/io.py #7", shown) == [
        *("write", "ABC-1", "1.2.4", "read_all", "lib/io.py", "#7")
    ]
