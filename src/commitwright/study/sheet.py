"""Ratings as CSV: the empty sheet that a rater gets, and that sheet as a spreadsheet saves it."""

import csv
import io
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from commitwright import disk, documents
from commitwright.errors import CommitwrightError
from commitwright.study.design import Study
from commitwright.study.ratings import Ratings, Row
from commitwright.study.rubric import OTHER_COLUMNS

MAX_MEGABYTES = 32

_SEPARATORS = ",;\t|"
_LINES_ABOVE = 50
_STAMP = re.compile(r"v(\d{1,4})-(\w+)(-arbiter)?")
# A spreadsheet that splits on another separator starts a cell after it.
_FORMULA = re.compile(r"""(^|[;\t])(?=[\s"]{0,20}[-=+@])""")


def empty_sheet(study: Study, items: Collection[int], arbiter: bool = False) -> str:
    """The byte order mark tells Excel that this is UTF-8."""
    asked = [*study.rubric.criteria, *["preferred"] * bool(study.rubric.preference)]
    stamp, text = f"v{documents.FORMAT}-{study.id}{'-arbiter' * arbiter}", io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["study", "rater", "item", "message", "text", *asked])
    for number in items:
        for letter, message in study.items[number].messages.items():
            inert = _FORMULA.sub(r"\1'", " ".join(message.text.split()))
            writer.writerow([stamp, "", number, letter, inert, *[""] * len(asked)])
    return f"\ufeff{text.getvalue()}"


def read_sheet(path: Path, study: Study) -> list[Ratings]:
    """Unchecked ratings for each rater. A name, like an item's number, holds for the rows below it that have none."""
    # Only a rater's name can suffer from another encoding, and that is checked; the text column is never read.
    text = disk.read_text(path, MAX_MEGABYTES, errors="replace")
    if "\0" in text:
        raise CommitwrightError(f"{path} is a workbook or UTF-16 text: save it as CSV UTF-8")
    records = list(_records(path, text, study))
    names = {cells["rater"].casefold(): cells["rater"] for cells in reversed(records) if cells.get("rater")}
    found: dict[str, list[Row]] = {}
    rater, item = min(names) if len(names) == 1 else "", ""
    for cells in records:
        rater, item = cells.get("rater", "").casefold() or rater, cells.get("item") or item
        scores = {name: cells.get(name, "") for name in study.rubric.criteria}
        row = Row(item, cells.get("message", ""), scores, cells.get("preferred", ""))
        if row.message or row.preferred or any(scores.values()):
            found.setdefault(names.get(rater, ""), []).append(row)
    if not found:
        raise CommitwrightError(f"{path} has no rows below its header")
    identity, arbiter = _stamped(path, {cells.get("study", "").lower() for cells in records} - {""}, study)
    return [Ratings(1, identity, name, rows, arbiter) for name, rows in found.items()]


def _stamped(path: Path, stamps: set[str], study: Study) -> tuple[str, bool]:
    """A sheet made by hand has no stamp, and is taken to be of this study."""
    if not stamps:
        return study.id, False
    if len(stamps) > 1 or not (stamp := _STAMP.fullmatch(min(stamps))):
        listed = ", ".join(repr(stamp[:40]) for stamp in sorted(stamps)[:3])
        raise CommitwrightError(f"{path}: the column study should hold the one value it came with, not {listed}")
    documents.check_format(path, int(stamp[1]))
    return stamp[2], bool(stamp[3])


def _records(path: Path, text: str, study: Study) -> Iterator[dict[str, str]]:
    lines = text.split("\n")
    start, separator, header = _header(path, lines)
    needed = ["message", *study.rubric.criteria, *["preferred"] * bool(study.rubric.preference)]
    if absent := [name for name in needed if name not in header]:
        raise CommitwrightError(f"{path} lacks the column{'s' * (len(absent) > 1)} {', '.join(absent)}")
    if doubled := [name for name in (*OTHER_COLUMNS, *needed) if header.count(name) > 1]:
        raise CommitwrightError(f"{path} has the column {doubled[0]} twice")
    reader = csv.reader((f"{line}\n" for line in lines[start + 1 :]), delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise csv.Error("it has more cells than the header; put quotes around a cell that holds the separator")
            if any(map(str.strip, cells)) and not {"item", "message"} <= set(map(_name, cells)):
                yield dict(zip(header, map(str.strip, cells), strict=False))
    except csv.Error as error:
        raise CommitwrightError(f"{path}, line {start + 1 + reader.line_num}: {error}") from None


def _header(path: Path, lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line that has a column `item` beside others, which also shows the separator."""
    for number, line in enumerate(lines[:_LINES_ABOVE]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:10_000]], delimiter=separator, skipinitialspace=True), [])
            if "item" in (header := list(map(_name, cells))) and len(set(header) - {""}) > 1:
                return number, separator, header
    raise CommitwrightError(f"{path} has no header with the columns item and message: start from the study's rate.csv")


def _name(cell: str) -> str:
    return re.sub(r"[\s_-]+", "_", cell.strip().lower())
