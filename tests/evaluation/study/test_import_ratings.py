import csv
import io
import json
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from studies import analysed, create, plainly, rate, study

from commitwright.errors import CommitwrightError
from commitwright.evaluation.study.folder import study_folder
from commitwright.evaluation.study.ratings import check
from commitwright.evaluation.study.sheet import read_sheet

IN_ONE_FOLDER = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def key():
    return create()


@pytest.fixture
def filled(key):
    """The study's own sheet as rows, filled in as `plainly` would."""
    with Path("studies/pilot/rate.csv").open(encoding="utf-8-sig") as file:
        header, *rows = csv.reader(file)
    marks = {True: ["4", "4", "x"], False: ["1", "1", ""]}
    return [header, *([row[0], "r1", *row[2:5], *marks[row[4].endswith("good")]] for row in rows)]


def saved(rows, encoding="utf-8", above="", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    Path("sheet.csv").write_bytes((above + text.getvalue()).encode(encoding))
    return Path("sheet.csv")


def stored():
    return sorted(path.name for path in Path("studies/pilot").glob("ratings/*"))


@IN_ONE_FOLDER
@given(data=st.data())
def test_a_sheet_reads_alike_however_it_was_saved(filled, data):
    def pick(*options):
        return data.draw(st.sampled_from(options))

    design = study_folder("pilot").study
    expected = check(design, read_sheet(saved(filled), design)[0].ratings, design.items)
    case, number, yes, no = (
        pick(str.upper, str.title),
        pick("{}", "{}.0", "{},00", "{}.00E+00", " {} "),
        pick("X", "TRUE", "1"),
        pick("", "no", "0"),
    )
    rows = [
        [*row[:3], case(row[3]).lower(), row[4], *map(number.format, row[5:7]), yes if row[7] else no]
        for row in filled[1:]
    ]
    for row in rows[pick(1, len(rows)) :]:
        row[1] = ""
    rows = data.draw(st.permutations(rows))
    order = data.draw(st.permutations(range(8)))
    rows = [[row[at] for at in order] + [""] * pick(0, 2) for row in (list(map(case, filled[0])), *rows)]
    rows.insert(pick(1, 4), pick([], [""] * 8, rows[0]))
    path = saved(
        rows,
        pick("utf-8", "utf-8-sig", "cp1252", "mac-roman"),
        pick("", "sep=;\r\n", "My ratings;;;\n\n"),
        delimiter=pick(",", ";", "\t"),
        lineterminator=pick("\n", "\r\n", "\r"),
        quoting=pick(csv.QUOTE_ALL, csv.QUOTE_MINIMAL),
    )
    (found,) = read_sheet(path, design)
    assert (found.rater, check(design, found.ratings, design.items)) == ("r1", expected)
    assert (len(expected.rows), expected.errors, expected.gaps) == (8, [], [])


@IN_ONE_FOLDER
@given(st.text('1249ABx,;"\n\r\t .-\0é', max_size=80))
def test_no_sheet_gives_a_score_outside_the_scale(key, body):
    design = study_folder("pilot").study
    Path("sheet.csv").write_text(f"item,message,expressiveness,informativeness,preferred\n1,A,{body}")
    with suppress(CommitwrightError):
        rows = check(design, read_sheet(Path("sheet.csv"), design)[0].ratings, design.items).rows
        assert all(row.item in design.items and set(row.scores.values()) <= set(range(5)) for row in rows)


def test_a_sheet_and_the_pages_file_give_the_same(key, filled):
    study("add", "pilot", saved(filled + [[row[0], "r2", *row[2:]] for row in filled[1:]]))
    assert "in already" in study("add", "pilot", rate(key, "R1", plainly))
    assert stored() == ["0001-r1.json", "0002-r2.json"]


def test_faults_are_named_by_rater_and_item_and_nothing_is_added(key, filled):
    filled[1][5], filled[2][6], filled[3][5], filled[4][6] = "5", "", "2,5", "good"
    filled[3][7] = filled[4][7] = "x"
    filled[1][7] = filled[2][7] = ""
    rows = [*filled[:7], filled[5], [*filled[1][:2], "9", *filled[1][3:]], [*filled[1][:3], "C", *filled[1][4:]]]
    output = study("add", "pilot", rate(key, "r2", plainly), saved(rows), status=1)
    for fault in (
        "item 1, message A: expressiveness is '5', not a whole number from 0 to 4",
        "item 1, message B: no informativeness",
        "item 1: no message is preferred",
        "item 1: there is no message 'C', only A, B",
        "item 2, message A: expressiveness is '2,5'",
        "item 2, message B: informativeness is 'good'",
        "item 2: 2 messages are preferred",
        "item 3, message A: rated 2 times",
        "item 4: not rated",
        "item '9': there is no such item",
    ):
        assert f"sheet.csv: r1, {fault}" in output
    assert stored() == []


def test_gaps_are_taken_only_on_request(filled):
    assert "--partial" in study("add", "pilot", saved(filled[:5]), status=1)
    assert "r1, item 3: not rated" in study("add", "pilot", "sheet.csv", "--partial")
    assert analysed()["people"]["scores"]["expressiveness"]["alpha_system"]["n"] == 2


def test_a_revision_counts_and_overwrites_nothing(key):
    study("add", "pilot", rate(key, "r1", plainly))
    first = Path("studies/pilot/ratings/0001-r1.json").read_bytes()
    assert "--revise" in study("add", "pilot", rate(key, "r1", lambda *_: 2), status=1)
    study("add", "pilot", "r1.json", "--revise")
    assert stored() == ["0001-r1.json", "0002-r1.json"]
    assert Path("studies/pilot/ratings/0001-r1.json").read_bytes() == first
    assert json.loads(first)["format"] == 1
    spread = analysed()["people"]["scores"]["expressiveness"]["alpha_system"]
    assert (spread["n"], spread["mean"]) == (4, 2)


def test_a_raters_name_cannot_place_a_file_or_enter_a_page(key):
    study("add", "pilot", rate(key, "r1", plainly), "--rater", "../../<script>x")
    assert stored() == ["0001-script-x.json"]
    assert analysed()["people"]["raters"] == ["../../<script>x"]
    assert "<script>" not in Path("studies/pilot/analysis.html").read_text()


def test_a_file_that_does_not_fit_says_why(key, filled):
    def refusal(path, *options):
        return study("add", "pilot", path, *options, status=1)

    def with_column(at, value):
        return [filled[0], *([*row[:at], value, *row[at + 1 :]] for row in filled[1:])]

    assert "from a newer Commitwright" in refusal(rate(key, "r1", plainly, format=2))
    assert "from a newer Commitwright" in refusal(saved(with_column(0, f"v2-{key['id']}")))
    assert "belongs to another study" in refusal(rate(key, "r1", plainly, study="0123"))
    assert "belongs to another study" in refusal(saved(with_column(0, "v1-0123")))
    assert "only a curation" in refusal(saved(filled), "--arbiter")
    assert "save it as CSV UTF-8" in refusal(saved(filled, "utf-16"))
    assert "name is not UTF-8" in refusal(saved(with_column(1, "é"), "cp1252"))
    assert "add --rater" in refusal(saved(with_column(1, "")))
    assert "lacks the column preferred" in refusal(saved([row[:7] for row in filled]))
    assert "has rated nothing" in refusal("studies/pilot/rate.csv", "--rater", "r1", "--partial")
    assert "no header" in refusal("studies/pilot/rate.html")
    assert "is not a rater's ratings file" in refusal("run.json")
    assert "no file" in refusal("absent.csv")
    with Path("huge.csv").open("wb") as file:
        file.truncate(33 << 20)
    assert "limit of 32 MB" in refusal("huge.csv")
    assert stored() == []
