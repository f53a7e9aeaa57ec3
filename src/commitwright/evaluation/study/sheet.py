"""Ratings as CSV: the empty sheet that a rater gets, and that sheet as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Collection
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.ratings import MAX_QUOTED_CHARS, Ratings, Row, name_key

MAX_MEGABYTES = 32

_MAX_STAMPS_LISTED = 3
_LINE_BREAK = " ⏎ "  # a real one would start a new row in a spreadsheet that splits on another separator
_STAMP = re.compile(r"v(\d{1,4})-(\w+)(-arbiter)?")
# A spreadsheet that splits on another separator starts a cell after it.
_FORMULA = re.compile(r"""(^|[;\t])(?=[\s"]{0,20}[-=+@])""")


def empty_sheet(study: Study, items: Collection[int], arbiter: bool = False) -> str:
    """The byte order mark tells Excel that this is UTF-8."""
    columns = _answer_columns(study)
    stamp, text = f"v{documents.FORMAT}-{study.id}{'-arbiter' * arbiter}", io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["study", "rater", "item", "message", "text", *columns])
    for number in items:
        for letter, message in study.items[number].messages.items():
            escaped = _FORMULA.sub(r"\1'", " ".join(message.text.replace("\n", _LINE_BREAK).split()))
            writer.writerow([stamp, "", number, letter, escaped, *[""] * len(columns)])
    return f"\ufeff{text.getvalue()}"


def read_sheet(path: Path, study: Study) -> list[Ratings]:
    """Unchecked ratings for each rater. A name, like an item's number, holds for the rows below it that have none."""
    # Only a rater's name can suffer from another encoding, and that is checked; the text column is never read.
    records = [cells for _, cells in documents.table(path, MAX_MEGABYTES, ["item"], errors="replace")]
    if records and (absent := [name for name in ("message", *_answer_columns(study)) if name not in records[0]]):
        raise CommitwrightError(f"{path} lacks the column{'s' * (len(absent) > 1)} {', '.join(absent)}")
    names = {name_key(cells["rater"]): cells["rater"] for cells in reversed(records) if cells.get("rater")}
    found: dict[str, list[Row]] = {}
    rater, item = min(names) if len(names) == 1 else "", ""
    for cells in records:
        rater, item = name_key(cells.get("rater", "")) or rater, cells.get("item") or item
        scores = {name: cells.get(name, "") for name in study.rubric.criteria}
        row = Row(item, cells.get("message", ""), scores, cells.get("preferred", ""))
        if row.message or row.preferred or any(scores.values()):
            found.setdefault(names.get(rater, ""), []).append(row)
    if not found:
        raise CommitwrightError(f"{path} has no rows below its header")
    identity, arbiter = _read_stamp(path, {cells.get("study", "").lower() for cells in records} - {""}, study)
    return [Ratings(documents.FORMAT, identity, name, rows, arbiter) for name, rows in found.items()]


def _read_stamp(path: Path, stamps: set[str], study: Study) -> tuple[str, bool]:
    """The study's id, and whether the sheet is the arbiter's. A sheet with no stamp is taken to be this study's."""
    if not stamps:
        return study.id, False
    if len(stamps) > 1 or not (stamp := _STAMP.fullmatch(min(stamps))):
        listed = ", ".join(repr(stamp[:MAX_QUOTED_CHARS]) for stamp in sorted(stamps)[:_MAX_STAMPS_LISTED])
        raise CommitwrightError(f"{path}: the column study should hold the one value it came with, not {listed}")
    documents.check_format(path, int(stamp[1]))
    return stamp[2], bool(stamp[3])


def _answer_columns(study: Study) -> list[str]:
    return [*study.rubric.criteria, *["preferred"] * bool(study.rubric.preference)]
