"""Reads messages that were written elsewhere, and lines them up with a corpus's commits."""

import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.changes.secrets import redact
from commitwright.conventions.message import body_of
from commitwright.errors import CommitwrightError
from commitwright.evaluation import documents
from commitwright.evaluation.bodies import joined
from commitwright.evaluation.corpora.commit import one_line

Row = Mapping[str, Any]

_MAX_MEGABYTES, _MAX_ERRORS_LISTED = 512, 8
_MAX_ID_CHARS, _MAX_COLUMN_LIST_CHARS = 60, 300


def read_rows(path: Path, references: Mapping[str, str], needed: Collection[str]) -> dict[str, Row]:
    """By commit id. `references` has the real message of every commit that a row may be about."""
    by_sha = {commit.rpartition("@")[2]: commit for commit in references}
    rows: dict[str, Row] = {}
    errors = []
    for number, row in _records(path):
        name = _name(row, f"{path}, line {number}")
        commit = name if name in references else by_sha.get(name.lower())
        if commit is None:
            errors.append(f"line {number} ({name[:_MAX_ID_CHARS]}) is no commit of the corpus")
        elif commit in rows:
            errors.append(f"line {number} repeats {commit}")
        elif "reference" in row and redact(one_line(str(row["reference"]))) != references[commit]:
            errors.append(f"line {number} has another reference than {commit}")
        rows[commit or ""] = row
    errors += [f"{commit} has no row" for commit in needed if commit not in rows]
    if errors:
        more = f"; and {len(errors) - _MAX_ERRORS_LISTED} more" * (len(errors) > _MAX_ERRORS_LISTED)
        listed = "; ".join(errors[:_MAX_ERRORS_LISTED])
        raise CommitwrightError(f"{path} does not line up with the corpus: {listed}{more}")
    return rows


def texts_in(rows: Mapping[str, Row], column: str, path: Path) -> dict[str, str]:
    key = column.lower()
    if lacking := [commit for commit, row in rows.items() if not isinstance(row.get(key), str)]:
        has = ", ".join(rows[lacking[0]])[:_MAX_COLUMN_LIST_CHARS]
        raise CommitwrightError(f"{path}: the row of {lacking[0]} has no text under '{column}'; it has {has}")
    if not any(row[key].strip() for row in rows.values()):
        raise CommitwrightError(f"{path}: '{column}' is empty in every row")
    return {commit: joined(one_line(row[key]), body_of(row[key])) for commit, row in rows.items()}


def _name(row: Row, place: str) -> str:
    if "diff_id" in row and "language" in row:
        return f"{str(row['language']).strip().lower()}@{str(row['diff_id']).strip().removesuffix('.0')}"
    if name := row.get("id") or row.get("sha"):
        return str(name).strip()
    raise CommitwrightError(
        f"{place}: a row needs `sha`, or `id`, or `language` and `diff_id`, named on the first line"
    )


def _records(path: Path) -> Iterator[tuple[int, Row]]:
    """Keys are lower-cased, and those of a nested object are joined with a dot."""
    if path.suffix.lower() in (".csv", ".tsv"):
        yield from documents.table(path, _MAX_MEGABYTES, ("sha", "id", "diff_id"))
        return
    for number, line in enumerate(disk.read_text(path, _MAX_MEGABYTES).split("\n"), 1):
        try:
            record = json.loads(line) if line.strip() else {}
            nested = {
                f"{key}.{inner}": v
                for key, item in record.items()
                if isinstance(item, dict)
                for inner, v in item.items()
            }
        except (ValueError, AttributeError, RecursionError):
            raise CommitwrightError(
                f"{path}, line {number}: not a JSON object. A table needs the suffix .csv"
            ) from None
        if record:
            yield number, {key.lower(): value for key, value in (record | nested).items()}
