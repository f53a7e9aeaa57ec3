"""The CSV reader that sheets share with imported messages and labels."""

import csv
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from commitwright.errors import CommitwrightError
from commitwright.evaluation.documents import table

PATH = Path("table.csv")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.lists(st.text('ab,;|\t"\n é', max_size=12), max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["", "\n", "sep=;\n", "Results, by id; final\n\n", '"An open quote\n']),
)
def test_cells_come_back_as_they_were_written(texts, separator, above):
    header = ["Diff ID", "GPT-4; a, b, c"]
    with PATH.open("w", encoding="utf-8", newline="") as file:
        file.write(above)
        csv.writer(file, delimiter=separator).writerows([header, *enumerate(texts), [], header])
    found = [(cells["diff_id"], cells["gpt-4; a, b, c"]) for _, cells in table(PATH, 1, ["diff_id"])]
    assert found == [(str(number), text.strip()) for number, text in enumerate(texts)]


def test_a_doubled_column_is_a_fault_only_if_it_is_read():
    PATH.write_text("Title\nid,note,Note\n7,a,b\n")
    ((line, cells),) = table(PATH, 1, ["id"])
    assert (line, cells["id"]) == (3, "7")
    with pytest.raises(CommitwrightError, match="has the column note twice"):
        cells.get("note")


def test_a_separator_outside_quotes_is_named_by_its_line():
    PATH.write_text("\nid,message\n7,a, b\n")
    with pytest.raises(CommitwrightError, match="line 3: it has more cells"):
        list(table(PATH, 1, ["id"]))
