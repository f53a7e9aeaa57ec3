"""Reads CommitChronicle files, as Parquet or JSON Lines, through a sieve."""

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
from commitwright.corpora.chronicle_patch import patch_of
from commitwright.corpora.commit import Commit, Sieve
from commitwright.errors import CommitwrightError

_COLUMNS = ("date", "hash", "message", "repo", "mods")
_OPTIONAL = ("author", "language", "timezone")
_MOD = pl.Struct(dict.fromkeys(("change_type", "old_path", "new_path", "diff"), pl.String))
# Stating the layout keeps a path that is null in the first rows from being inferred as always null.
_LAYOUT: dict[str, Any] = {**dict.fromkeys((*_COLUMNS, *_OPTIONAL), pl.String), "mods": pl.List(_MOD)}
_BYTES_AT_ONCE = 1 << 21
_DATE = "%d.%m.%Y %H:%M:%S"


def read_chronicle(path: Path, sieve: Sieve) -> Iterator[Commit]:
    return islice(_commits(path, sieve), sieve.filters.newest)


def check_chronicle(path: Path) -> None:
    """Names what is wrong with the file's layout, reading no more than its start."""
    try:
        columns = (pl.scan_parquet(path, glob=False) if _is_parquet(path) else pl.scan_ndjson(path)).collect_schema()
    except pl.exceptions.PolarsError as error:
        raise _unreadable(path, error) from error
    if missing := [column for column in _COLUMNS if column not in columns]:
        raise CommitwrightError(f"{path} is not a CommitChronicle file: it lacks the columns {', '.join(missing)}")


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _unreadable(path: Path, error: Exception) -> CommitwrightError:
    cause = str(error).partition("\n")[0][:200]
    return CommitwrightError(f"{path} is neither Parquet nor UTF-8 JSON Lines with one commit a line: {cause}")


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    """A piece at a time. A scan by polars maps the whole file, and its memory then grows with that."""
    try:
        with path.open("rb") as file:
            if _is_parquet(path):
                for batch in ParquetFile(file, buffer_size=_BYTES_AT_ONCE, pre_buffer=False).iter_batches(1000):
                    yield from batch.to_pylist()
            else:
                while lines := file.readlines(_BYTES_AT_ONCE):
                    yield from pl.read_ndjson(b"".join(lines), schema=_LAYOUT).iter_rows(named=True)
    except (pl.exceptions.PolarsError, ArrowException) as error:
        raise _unreadable(path, error) from error


def _commits(path: Path, sieve: Sieve) -> Iterator[Commit]:
    check_chronicle(path)
    for number, row in enumerate(_rows(path), 1):
        subject = subject_line(row["message"] or "")
        if sieve.admits(subject, str(row.get("author") or ""), language=row.get("language")):
            whole = all(row[column] is not None for column in _COLUMNS)
            time = _time(row["date"], row.get("timezone"), f"{path}, commit {number}") if whole else 0
            if commit := sieve.keep(row["repo"], row["hash"], time, subject, _change(row["mods"]) if whole else None):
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
