"""A change that does not fit shares the room fairly: among unlike files, and between the two sides of a patch."""

import json
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes import pending
from commitwright.changes.compact import compact
from commitwright.changes.shorten import shorten_evenly
from commitwright.git.repo import Repo
from commitwright.git.staged import staged

BUDGETS = (2400, 5000, 24_000)
VALUES = "".join(f"value_{n} = compute({n})\n" for n in range(2000))


def changed(repo, before, after):
    repo.commit("start", before)
    repo.stage(after)
    return pending.pending_change(Repo(repo.path), staged(Repo(repo.path)), lambda change: change)


def words(seed, lines=20):
    chance = random.Random(seed)
    return "".join(f"say('{' '.join(chance.choices(['ab', 'cd', 'ef', 'gh'], k=9))}')\n" for _ in range(lines))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("loc/l{}/m.js", lambda n: f"export const a{n} = {n};\n" * 20),
        ("src/m{}.py", lambda n: f"a{n} = {n}\n" * 20),
        ("src/loc/l{}.py", words),
        ("loc/l{0}/m{0}.py", words),
    ],
)
@pytest.mark.parametrize("are_new", [True, False])
def test_many_alike_files_leave_room_for_an_unlike_one(repo, path, text, are_new):
    alike = {path.format(n): text(n) for n in range(120)}
    before = {} if are_new else dict.fromkeys(alike, "old\n")
    change = changed(repo, before | {"src/calc.py": "limit = 1\n"}, alike | {"src/calc.py": "limit = None\n"})
    for budget in BUDGETS:
        found = compact(change, budget)
        assert "-limit = 1\n+limit = None" in found
        assert len(found) <= budget
    assert "more files in" in compact(change, 2400)


def test_both_sides_of_a_rewrite_are_shown(repo):
    change = changed(repo, {"a.py": VALUES}, {"a.py": VALUES.replace("compute", "calc")})
    for budget in (300, *BUDGETS, 200_000):
        found = compact(change, budget)
        assert "-value_0 = compute(0)" in found
        assert "+value_0 = calc(0)" in found
        assert 0.6 < found.count("\n-") / found.count("\n+") < 1.5


def test_an_addition_far_behind_a_long_removal_is_shown(repo):
    change = changed(repo, {"a.py": VALUES + words(0)}, {"a.py": words(0) + "finish()\n"})
    assert all("+finish()" in compact(change, budget) for budget in BUDGETS)


@given(st.lists(st.tuples(st.sampled_from("+- "), st.integers(1, 300)), max_size=30), st.integers(150, 1500))
def test_no_side_is_lost(lines, limit):
    patch = "\n".join(["@@ -1 +1 @@", *(sign + {"+": "a", "-": "b", " ": "c"}[sign] * size for sign, size in lines)])
    found = shorten_evenly(patch, limit)
    assert len(found) <= limit
    assert [f"\n{sign}" in found for sign in "-+"] == [f"\n{sign}" in patch for sign in "-+"]


def test_secrets_among_sampled_lines_are_masked(repo, monkeypatch):
    monkeypatch.setattr(pending, "MAX_WHOLE_CHARS", 2000)

    def files(word):
        rows = "".join(f"user{n},{word}{n}\n" for n in range(450))
        return {
            "users.csv": "name,password\n" + "guest,\n" * 9 + rows.replace("user", "user" * 15),
            "a.py": f'password = "{word}-91x"\n' + VALUES.replace("compute", f"f{len(word)}"),
        }

    found = compact(changed(repo, files("hunter"), files("swordfish")), 200_000)
    assert ("+password" in found, "+user" in found, "hunter" in found, "swordfish" in found) == (
        True,
        True,
        False,
        False,
    )


BANNER = "/*\n * Copyright Example\n" + "".join(
    f" * term {letter} holds without warranty\n" for letter in "abcdefghijkl"
)


def test_text_that_files_share_gives_way_to_their_code(repo):
    files = {f"n/F{n}.java": f"package n;\n{BANNER} */\nclass F{n} {{\n{words(n)}}}\n" for n in range(20)}
    change = changed(repo, {"a": "a"}, files)
    for budget in (5000, 24_000):
        found = compact(change, budget)
        assert found.count("+class F") >= 15
        assert found.count("Copyright") == 1


def test_shared_text_that_is_the_whole_change_is_shown_once(repo):
    files = {f"F{n}.java": words(n) for n in range(8)}
    found = compact(changed(repo, files, {name: BANNER + text for name, text in files.items()}), 2400)
    assert "term l holds" in found


@pytest.mark.parametrize("old_indent", [None, 1])
def test_a_notebook_on_one_line_shows_its_edited_cell(repo, old_indent):
    def notebook(code, indent):
        outputs = [{"output_type": "stream", "text": [f"{code} took long\n" * 3000]}]
        cells = [{"cell_type": "code", "outputs": outputs, "source": ['password = "hunter-91x"\n', code]}]
        return {"a.ipynb": json.dumps({"cells": cells, "nbformat": 4}, indent=indent)}

    found = compact(changed(repo, notebook("fit(1)", old_indent), notebook("fit(2)", None)), 2400)
    assert found.endswith("\n-fit(1)\n+fit(2)")
    assert ("hunter" in found, "took long" in found) == (False, False)


def test_a_larger_budget_is_also_room_for_one_file(repo):
    change = changed(repo, {"a.py": ""}, {"a.py": f"{VALUES}password = 'hunter2-x9Qz'\n"})
    text = compact(change, 100_000)
    assert "value_1999 " in text
    assert not any(word in text for word in ("cut short", "hunter2"))
    assert "value_1200 " in compact(change, 40_000)


@pytest.mark.parametrize(("files", "lines"), [(1, 3000), (300, 10)])
def test_one_unlike_line_in_a_huge_rename_is_shown(repo, files, lines):
    def module(name, number):
        return "".join(f"{name}(key_{chr(97 + line % 26) * (1 + number % 9)}, {line})\n" for line in range(lines))

    before, after = ({f"src/m{n}.py": module(name, n) for n in range(files)} for name in ("getUser", "fetch_account"))
    odd = f"src/m{files * 2 // 3}.py"
    before[odd] += "verify = True\nx = 1\n" + module("getUser", 1)
    after[odd] += "verify = False\npassword = 'hunter2-x9Qz'\nx = 1\n" + module("fetch_account", 1)
    change = changed(repo, before, after)
    for budget in BUDGETS:
        text = compact(change, budget)
        assert f"in {odd}\n-verify = True\n+verify = False\n+password" in text
        assert "+fetch_account(" in text
        assert "hunter2" not in text
        assert len(text) <= 1.1 * budget
