"""Reads the commits that pass a filter from CommitChronicle files, in Parquet or JSON Lines."""

from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import islice
from pathlib import Path
from typing import Any

import polars as pl
from pyarrow import ArrowException
from pyarrow.parquet import ParquetFile

from commitwright.changes.diff import Change, parse
from commitwright.conventions.message import subject_line
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.commit import Commit, CommitFilter
from commitwright.papers.corpora.chronicle_patch import patch_of

_COLUMNS = ("date", "hash", "message", "repo", "mods")
_OPTIONAL = ("author", "language", "timezone")
_MOD = pl.Struct(dict.fromkeys(("change_type", "old_path", "new_path", "diff"), pl.String))
# Stating the layout keeps a path that is null in the first rows from being inferred as always null.
_SCHEMA: dict[str, Any] = {**dict.fromkeys((*_COLUMNS, *_OPTIONAL), pl.String), "mods": pl.List(_MOD)}
_BYTES_AT_ONCE = 1 << 21
_ROWS_AT_ONCE = 1000
_MAX_ERROR_CHARS = 200
_DATE = "%d.%m.%Y %H:%M:%S"


def read_chronicle(path: Path, commit_filter: CommitFilter) -> Iterator[Commit]:
    return islice(_commits(path, commit_filter), commit_filter.filters.newest)


def check_chronicle(path: Path) -> None:
    """Raises an error if the file has the wrong layout. Only its start is read."""
    try:
        columns = (pl.scan_parquet(path, glob=False) if _is_parquet(path) else pl.scan_ndjson(path)).collect_schema()
    except pl.exceptions.PolarsError as error:
        raise _unreadable(path, error) from error
    if missing := [column for column in _COLUMNS if column not in columns]:
        raise CommitwrightError(f"{path} is not a CommitChronicle file: it lacks the columns {', '.join(missing)}")


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _unreadable(path: Path, error: Exception) -> CommitwrightError:
    cause = str(error).partition("\n")[0][:_MAX_ERROR_CHARS]
    return CommitwrightError(f"{path} is neither Parquet nor UTF-8 JSON Lines with one commit a line: {cause}")


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    """Reads in batches. A polars scan would map the whole file, and use memory in proportion to its size."""
    try:
        with path.open("rb") as file:
            if _is_parquet(path):
                for batch in ParquetFile(file, buffer_size=_BYTES_AT_ONCE, pre_buffer=False).iter_batches(
                    _ROWS_AT_ONCE
                ):
                    yield from batch.to_pylist()
            else:
                while lines := file.readlines(_BYTES_AT_ONCE):
                    yield from pl.read_ndjson(b"".join(lines), schema=_SCHEMA).iter_rows(named=True)
    except (pl.exceptions.PolarsError, ArrowException) as error:
        raise _unreadable(path, error) from error


def _commits(path: Path, commit_filter: CommitFilter) -> Iterator[Commit]:
    check_chronicle(path)
    for number, row in enumerate(_rows(path), 1):
        subject = subject_line(row["message"] or "")
        if commit_filter.admits(subject, str(row.get("author") or ""), language=row.get("language")):
            complete = all(row[column] is not None for column in _COLUMNS)
            time = _time(row["date"], row.get("timezone"), f"{path}, commit {number}") if complete else 0
            if commit := commit_filter.keep(
                row["repo"], row["hash"], time, subject, _change(row["mods"]) if complete else None
            ):
                yield commit


def _time(date: str | datetime, timezone: str | float | None, place: str) -> int:
    """The data set gives the author's clock time, and apart from it the zone, in seconds west of UTC."""
    if isinstance(date, str):
        try:
            date = datetime.strptime(date.strip(), _DATE) if "." in date[:3] else datetime.fromisoformat(date.strip())
        except ValueError:
            raise CommitwrightError(
                f"{place}: the date '{date}' is neither like 31.12.2020 23:59:00 nor ISO 8601"
            ) from None
    if date.tzinfo:
        return int(date.timestamp())
    try:
        return int(date.replace(tzinfo=UTC).timestamp() + float(timezone or 0))
    except (ValueError, OverflowError):
        raise CommitwrightError(f"{place}: the timezone '{timezone}' is not a number of seconds, like -3600") from None


def _change(mods: list[dict[str, str | None] | None]) -> Change | None:
    patches = [patch_of(mod or {}) for mod in mods]
    return parse("\n".join(filter(None, patches))) if all(patches) else None
