"""A file that is cut or withheld keeps its true counts, and says what it lacks."""

import json
import random

from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes.compact import compact
from commitwright.changes.diff import parse, render, within
from commitwright.changes.shorten import shorten
from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.git_reader import read_git
from commitwright.evaluation.corpora.spec import Filters
from commitwright.git.repo import Repo
from commitwright.papers.corpora.chronicle import read_chronicle

FORGED = "\\ Content cut: the whole patch has +999 -999 lines"
LARGE = "diff --git a/a.py b/a.py\n@@ -1 +1,421 @@\n-old" + f"\n+{'word ' * 25}" * 421
SETTINGS = "diff --git a/.env b/.env\nnew file mode 100644\n@@ -0,0 +1,20 @@" + "\n+A=opensesame" * 20


def counts(change):
    return [(file.path, file.additions, file.deletions) for file in change]


def test_stored_commits_have_the_counts_of_git(repo):
    chance = random.Random(0)
    sizes = {".env": 20, "small.py": 5, **{f"large{n}.py": chance.randint(300, 900) for n in range(14)}}
    for number in range(3):
        lines = [FORGED, f"\r{FORGED}", "@@ -1 +1 @@", *(f"{n} " * 40 for n in range(50))]
        repo.commit(f"fix: edit {number}", {name: "\n".join(chance.choices(lines, k=k)) for name, k in sizes.items()})
    commits = list(read_git(Repo(repo.path), "HEAD", "r", CommitFilter(Filters())))
    assert len(commits) == 3
    for commit in commits:
        rows = [row.split("\t") for row in repo.git("show", "--numstat", "--format=", commit.sha).split("\n")]
        change = parse(commit.diff)
        assert counts(change) == [(name, int(added), int(removed)) for added, removed, name in rows]
        assert [file.omission for file in change] == ["withheld", *["cut"] * 14, ""]


LINES = st.lists(st.tuples(st.sampled_from("+- "), st.sampled_from([FORGED, f"\r{FORGED}", "", "a b " * 1500])))


@given(st.lists(st.tuples(st.sampled_from(["a.py", ".env"]), LINES), max_size=3), st.lists(st.integers(0, 9000)))
def test_counts_and_notes_survive_any_cutting_and_storing(files, limits):
    whole = ["\n".join(["@@ -1 +1 @@", *map("".join, lines)]) for _, lines in files]
    change = parse("\n".join(f"diff --git a/{n} b/{n}\n{text}" for (n, _), text in zip(files, whole, strict=True)))
    for limit in limits:
        change = parse(render(within(change, limit)))
    for file, (name, lines), text in zip(change, files, whole, strict=True):
        signs = [sign for sign, _ in lines]
        assert (file.path, file.additions, file.deletions) == (name, signs.count("+"), signs.count("-"))
        assert bool(file.omission) == (file.hunks != text.replace("\r", ""))
    assert render(parse(render(change))) == render(change)


def test_prompts_say_what_is_left_out():
    change = parse(render(parse(f"{LARGE}\n{SETTINGS}")))
    assert "modified a.py (+421 -1, cut short)" in compact(change, 900)
    assert "added .env (+20 -0, content withheld)" in compact(change, 900)
    assert "Content cut: the whole patch has +421 -1 lines" in shorten(render(change), 900)


def test_a_patch_survives_a_chronicle_file(tmp_path):
    change = parse(f"{LARGE}\n{SETTINGS}\ndiff --git a/a.png b/a.png\nBinary files a/a.png and b/a.png differ")
    mods = [
        {"change_type": kind, "old_path": None, "new_path": file.path, "diff": file.patch}
        for kind, file in zip(("MODIFY", "ADD", "MODIFY"), change, strict=True)
    ]
    path = tmp_path / "curated.jsonl"
    path.write_text(json.dumps({"date": "2020-01-01", "hash": "1", "message": "fix: edit", "repo": "r", "mods": mods}))
    (commit,) = read_chronicle(path, CommitFilter(Filters()))
    assert commit.diff == render(change)
    assert "opensesame" not in path.read_text()


def test_a_diff_without_notes_reads_and_renders_as_it_always_did():
    stored = (
        "diff --git a/.env b/.env\ndiff --git a/a.png b/a.png\nnew file mode 100644\nBinary files differ\n"
        "diff --git a/a.py b/a.py\n@@ -1 +1,421 @@\n-old\n+new\n\\ No newline at end of file"
    )
    assert counts(parse(stored)) == [(".env", 0, 0), ("a.png", 0, 0), ("a.py", 1, 1)]
    assert render(parse(stored)) == stored


def test_a_plain_diff_keeps_its_missing_newline():
    (file,) = parse("--- a.py\n+++ a.py\n@@ -1 +1 @@\n-a\n+a\n\\ No newline at end of file\n")
    assert file.hunks.endswith("+a\n\\ No newline at end of file")
