"""MCMD's files, and outputs written elsewhere."""

import json

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.imported import read_rows, texts_in
from commitwright.evaluation.corpora.spec import Filters, Split
from commitwright.evaluation.corpora.splits import split
from commitwright.papers.corpora.mcmd import change_of, read_mcmd

DIFF = (
    "mmm a / src / x . py <nl> ppp b / src / x . py <nl> def f ( ) : <nl> - return 1 <nl> + return 2 <nl> "
    "new file mode 100644 <nl> index 000 . . 5a8 <nl> mmm / dev / null <nl> ppp b / y . md <nl> + Hello <nl>"
)
ROW = {"diff": DIFF, "msg": "Return two", "repo": "owner/name", "sha": "abc", "time": "2011-09-28T19:30:25Z"}
REAL = {"owner/name@abc": "Return two", "java@7": "Add a test"}


def read(path):
    return list(read_mcmd(path, "python", CommitFilter(Filters(format=None))))


def test_both_layouts_give_the_same_change(tmp_path):
    for part, text in ROW.items():
        (tmp_path / f"test.{part}.txt").write_text(f"{text}\r\n\r\n")
    (tmp_path / "py.jsonl").write_text("\ufeff" + json.dumps({"diff_id": 7} | {k: f"{v}\n" for k, v in ROW.items()}))
    (own,), (cleaned,) = read(tmp_path / "test.diff.txt"), read(tmp_path / "py.jsonl")
    assert (own.id, cleaned.id, own.diff, own.message) == ("owner/name@abc", "python@7", cleaned.diff, "Return two")
    found = [(file.path, file.status, file.removed, file.added) for file in change_of(DIFF)]
    assert found == [("src/x.py", "modified", ["return 1"], ["return 2"]), ("y.md", "added", [], ["Hello"])]

    (tmp_path / "test.msg.txt").write_text("")
    with pytest.raises(CommitwrightError, match=r"test\.msg\.txt ends at line 0"):
        read(tmp_path / "test.diff.txt")


@given(st.lists(st.tuples(st.sampled_from("+-"), st.from_regex(r"[a-z(+-]( [a-z(+-]){0,4}", fullmatch=True))))
def test_edited_lines_survive(edits):
    (file,) = change_of(" <nl> ".join(["mmm a / x . py", "ppp b / x . py", *map(" ".join, edits)]))
    assert [file.added, file.removed] == [[text for sign, text in edits if sign == side] for side in "+-"]


def test_every_cleaned_commit_is_read(public_data):
    assert len(read(public_data / "mcmd-clean/py.jsonl")) == 500


def test_the_pilot_samples_as_the_paper_did():
    sources = [0] * 20159 + [1] * 25837
    names = list(map(str, range(len(sources))))
    commits = pl.DataFrame({"id": names, "digest": names, "source": sources, "repo": "", "time": 0, "type": ""})
    sampled = pl.concat(split([commits], Split(sample="pilot"))[0])
    assert sorted(sampled["source"].value_counts().rows()) == [(0, 376), (1, 378)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.jsonl", '{"sha": "ABC", "message": "a, b"}\n\n{"language": "java", "diff_id": 7.0, "message": "c"}'),
        ("a.csv", '\ufeff\r\nID,Message\r\nowner/name@abc,"a, b"\r\n,\r\njava@7,c\r\n'),
        ("a.CSV", "id;message\nowner/name@abc;a, b\njava@7; c"),
    ],
)
def test_outputs_are_read_as_people_save_them(tmp_path, name, text):
    (path := tmp_path / name).write_text(text)
    assert texts_in(read_rows(path, REAL, REAL), "message", path) == {"owner/name@abc": "a, b", "java@7": "c"}


def test_rows_that_do_not_line_up_are_named(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,reference\nabc,Return three\nabc,Return two\njava@8,x\n")
    with pytest.raises(CommitwrightError) as raised:
        read_rows(path, REAL, REAL)
    for fault in (
        "line 2 has another reference",
        "line 3 repeats",
        "line 4 (java@8) is no commit",
        "java@7 has no row",
    ):
        assert fault in str(raised.value)


def test_a_failed_export_is_named(tmp_path):
    (path := tmp_path / "a.csv").write_text("id,message\nabc,\njava@7,\n")
    with pytest.raises(CommitwrightError, match="'message' is empty in every row"):
        texts_in(read_rows(path, REAL, REAL), "message", path)
    (path := tmp_path / "py.jsonl").touch()
    with pytest.raises(CommitwrightError, match="is empty"):
        read(path)
