"""CommitChronicle's files, whose diffs have been cleaned of most of git's marks."""

import difflib
import json
import re

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.changes.diff import parse
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.spec import Filters
from commitwright.papers.corpora.chronicle import read_chronicle
from commitwright.papers.corpora.chronicle_patch import patch_of

# Lines that git would print as a heading, were they not content.
LIKE_HEADINGS = [
    "diff --git a/x b/x",
    "new file mode 100644",
    "rename to x",
    "Binary files a and b differ",
    "@@ x",
    "\\n",
]
UNSIGNED = st.sampled_from(["", "  ", "func run() {", "\treturn  nil", "}", "@decorator", *LIKE_HEADINGS])
SIGNED = st.sampled_from(["-- a/x", "++ b/x", "- item", "-", "@@ -1 +1 @@", "@@ -1,2 +1,2 @@ func run() {"])


def mod(diff, kind="MODIFY", old="main.go", new="main.go"):
    old, new = None if kind == "ADD" else old, None if kind == "DELETE" else new
    return {"change_type": kind, "old_path": old, "new_path": new, "diff": diff}


def row(*mods, **fields):
    return {
        "author": 7,
        "date": "02.01.2020 01:00:00",
        "timezone": -3600,
        "hash": "5f" * 20,
        "message": "fix: greet by name",
        "mods": list(mods or [mod('package main\n- print("hi")\n+ print("hi", name)\n}\n')]),
        "language": "Go",
        "license": "MIT License",
        "repo": "o/r",
        "original_message": "fix: greet by name (#3)",
    } | fields


def cleaned(lines):
    """What the data set does to a diff."""
    trimmed = (" ".join(line.split()) for line in lines)
    return "".join(f"{line}\n" for line in trimmed if line and not re.fullmatch("@@.*@@", line))


def read(folder, *rows, commit_filter=None, suffix="jsonl"):
    path = folder / f"commits.{suffix}"
    if suffix == "parquet":
        pl.DataFrame(rows).write_parquet(path)
    else:
        path.write_text("\n".join(map(json.dumps, rows)))
    return list(read_chronicle(path, commit_filter or CommitFilter(Filters())))


def file_of(*arguments, **options):
    (file,) = parse(patch_of(mod(*arguments, **options)))
    return file


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_a_file_is_read_through_the_filters(tmp_path, suffix):
    rows = [row(mod("+package main\n", "ADD")), row(), row(language="C"), row(mods=None), row(mod("", old="", new=""))]
    commit_filter = CommitFilter(Filters(language="Go", modified_only=True))
    (commit,) = read(tmp_path, *rows, commit_filter=commit_filter, suffix=suffix)
    assert (commit.id, commit.time) == (f"o/r@{'5f' * 20}", 1577923200)  # midnight in UTC
    assert commit.diff.split("\n")[1:] == [
        "@@ -1,3 +1,3 @@",
        " package main",
        '- print("hi")',
        '+ print("hi", name)',
        " }",
    ]
    assert commit_filter.counts == {"read": 5, "modified_only": 1, "language": 1, "unreadable": 2}


def test_every_kind_of_change_keeps_its_lines(tmp_path):
    pointers = f"-Subproject commit {'1' * 40}\n+Subproject commit {'2' * 40}\n"
    mods = [
        mod("+package main\n+\n+func main() {}\n\\ No newline at end of file\n", "ADD"),
        mod("-package old\n", "DELETE", old="old.go"),
        mod(
            "package a\n+import os\n@@ -20,3 +21,3 @@ func run() {\nx := 1\n- y := 2\n+ y := 3\n}\n",
            old="a b",
            new="a b",
        ),
        mod("-package b\n+package c\n", "RENAME", "b.go", "c.go"),
        mod("", "RENAME", "d.go", "e.go"),
        mod("package c\n+// copied\n", "COPY", "c.go", "f.go"),
        mod("Binary files /dev/null and b/logo.png differ\n", "ADD", new="logo.png"),
        mod("", "UNKNOWN", "run.sh", "run.sh"),
        mod(pointers, old="vendor", new="vendor"),
    ]
    (commit,) = read(tmp_path, row(*mods))
    assert [(f.old_path, f.path, f.status, f.kind, f.additions, f.deletions) for f in parse(commit.diff)] == [
        ("main.go", "main.go", "added", "text", 3, 0),
        ("old.go", "old.go", "deleted", "text", 0, 1),
        ("a b", "a b", "modified", "text", 2, 1),
        ("b.go", "c.go", "renamed", "text", 1, 1),
        ("d.go", "e.go", "renamed", "text", 0, 0),
        ("f.go", "f.go", "added", "text", 1, 0),
        ("logo.png", "logo.png", "added", "binary", 0, 0),
        ("run.sh", "run.sh", "modified", "text", 0, 0),
        ("vendor", "vendor", "modified", "submodule", 1, 1),
    ]


@pytest.mark.parametrize(
    ("diff", "added", "removed"),
    [
        ("@@ -4,4 +4,5 @@ steps:\n- lint\n- build\n+ - test\n- pack\n- ship\n", [" - test"], []),
        ("@@ -4,4 +4,4 @@ steps:\n- lint\n- - test\n+ - check\n- pack\n- ship\n", [" - check"], [" - test"]),
        ("@@ -4,3 +4,2 @@ int f() {\n++count;\n- old();\n}\n", [], [" old();"]),
        ("- one\n+- two\n@@ -30,2 +31,3 @@ Notes\nfirst\n+second\nthird\n", ["- two", "second"], []),
    ],
)
def test_headings_tell_context_that_starts_with_a_sign(diff, added, removed):
    file = file_of(diff)
    assert (file.added, file.removed) == (added, removed)


@pytest.mark.parametrize(
    "above", ["", "--- a/main.go\n+++ b/main.go\n", "diff --git a/main.go b/main.go\n--- a/main.go\n+++ b/main.go\n"]
)
def test_a_diff_that_was_never_cleaned_stays_as_it_is(above):
    cut_short = "@@ -1,90 +1,90 @@\n - kept\n \n-\told\n-older"
    assert file_of(above + cut_short).hunks == cut_short


@given(st.lists(UNSIGNED, max_size=30), st.lists(UNSIGNED | SIGNED, max_size=30), st.booleans(), st.data())
def test_counts_of_added_and_removed_lines_survive(kept, edits, named, data):
    lines = [f" {line}" for line in kept]
    for edit in edits:
        lines.insert(data.draw(st.integers(0, len(lines))), data.draw(st.sampled_from("+-")) + edit)
    counts = [sum(line[0] == sign for line in lines) for sign in "+-"]
    heading = f"@@ -9,{len(kept) + counts[1]} +9,{len(kept) + counts[0]} @@" + " func run() {" * named
    file = file_of(cleaned([heading, *lines]) if edits else "")
    assert (file.path, file.status, file.kind) == ("main.go", "modified", "text")
    assert [file.additions, file.deletions] == counts


@given(st.lists(st.integers(0, 40), unique=True, min_size=1), st.lists(st.integers(0, 40), unique=True, min_size=1))
def test_counts_survive_in_a_list_whose_every_line_starts_with_a_dash(before, after):
    sides = ([f"  - item {number}" for number in sorted(side)] for side in (before, after))
    lines = [f"{line} items:" if line[0] == "@" else line for line in difflib.unified_diff(*sides, lineterm="")][2:]
    file = file_of(cleaned(lines))
    assert [file.additions, file.deletions] == [sum(line[0] == sign for line in lines) for sign in "+-"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,b\n1,2\n", "neither Parquet nor"),
        ('{"a": 1}', "lacks the columns"),
        (json.dumps(row(date="01/02/2020")), "the date"),
        (json.dumps(row(timezone="CET")), "the timezone 'CET'"),
    ],
)
def test_other_files_are_named_for_what_they_lack(tmp_path, text, cause):
    (tmp_path / "commits.jsonl").write_text(text)
    with pytest.raises(CommitwrightError, match=cause):
        list(read_chronicle(tmp_path / "commits.jsonl", CommitFilter(Filters())))
