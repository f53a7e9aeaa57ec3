"""Reads messages that were written elsewhere, and lines them up with a corpus's commits."""

import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from commitwright import disk, documents
from commitwright.changes.secrets import redact
from commitwright.corpora.commit import one_line
from commitwright.errors import CommitwrightError

Row = Mapping[str, Any]

_MEGABYTES, _NAMED = 512, 8


def read_rows(path: Path, references: Mapping[str, str], needed: Collection[str]) -> dict[str, Row]:
    """By commit id. `references` has the real message of every commit that a row may be about."""
    by_sha = {commit.rpartition("@")[2]: commit for commit in references}
    rows: dict[str, Row] = {}
    faults = []
    for number, row in _records(path):
        name = _name(row, f"{path}, line {number}")
        commit = name if name in references else by_sha.get(name.lower())
        if commit is None:
            faults.append(f"line {number} ({name[:60]}) is no commit of the corpus")
        elif commit in rows:
            faults.append(f"line {number} repeats {commit}")
        elif "reference" in row and redact(one_line(str(row["reference"]))) != references[commit]:
            faults.append(f"line {number} has another reference than {commit}")
        rows[commit or ""] = row
    faults += [f"{commit} has no row" for commit in needed if commit not in rows]
    if faults:
        more = f"; and {len(faults) - _NAMED} more" * (len(faults) > _NAMED)
        raise CommitwrightError(f"{path} does not line up with the corpus: {'; '.join(faults[:_NAMED])}{more}")
    return rows


def texts_in(rows: Mapping[str, Row], column: str, path: Path) -> dict[str, str]:
    key = column.lower()
    if lacking := [commit for commit, row in rows.items() if not isinstance(row.get(key), str)]:
        has = ", ".join(rows[lacking[0]])[:300]
        raise CommitwrightError(f"{path}: the row of {lacking[0]} has no text under '{column}'; it has {has}")
    if not any(row[key].strip() for row in rows.values()):
        raise CommitwrightError(f"{path}: '{column}' is empty in every row")
    return {commit: one_line(row[key]) for commit, row in rows.items()}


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
        yield from documents.table(path, _MEGABYTES, ("sha", "id", "diff_id"))
        return
    for number, line in enumerate(disk.read_text(path, _MEGABYTES).split("\n"), 1):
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
