"""Reads and writes the JSON, TOML and CSV files that people edit and exchange."""

import csv
import io
import json
import re
import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, Final, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from commitwright.disk import read_text
from commitwright.errors import CommitwrightError

Document = TypeVar("Document")

FORMAT: Final = 1
ONLY_IF_SET: Final = {"only_if_set": True}
"""The metadata of a field that is left out of a file while it is empty, since most files have no use for it."""

_SEPARATORS = ",;\t|"
_LINES_ABOVE_HEADER = 50
_DEFAULT_MAX_MEGABYTES = 512
_MAX_ERRORS_LISTED = 3
_MAX_KEY_PATH_CHARS = 100


@dataclass(frozen=True)
class Cells(Mapping[str, str]):
    """A row of a table by lower-case column name. `diff_id` also finds a column "Diff ID" or "diff-id"."""

    path: Path
    columns: Mapping[str, list[int]]
    texts: list[str]

    def __getitem__(self, name: str) -> str:
        place, *others = self.columns[name]
        # Only a column that is read has to be there once: people add columns of their own.
        if others:
            raise CommitwrightError(f"{self.path} has the column {name} twice")
        return self.texts[place] if place < len(self.texts) else ""

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)


def read(path: Path, kind: type[Document], what: str, megabytes: int = _DEFAULT_MAX_MEGABYTES) -> Document:
    """A dataclass from JSON, or from TOML if the file is named so. `what` completes "FILE is not ..."."""
    text = read_text(path, megabytes)
    try:
        content = tomllib.loads(text) if path.suffix.lower() == ".toml" else from_json(text, allow_inf_nan=False)
        if isinstance(content, dict) and isinstance(content.get("format"), int):
            check_format(path, content["format"])
        return TypeAdapter(kind).validate_python(content)
    except ValidationError as error:
        causes = "; ".join(map(_describe_error, error.errors()[:_MAX_ERRORS_LISTED]))
        raise CommitwrightError(f"{path} is not {what}: {causes}") from None
    except (ValueError, RecursionError) as error:
        raise CommitwrightError(f"{path} is not {what}: {error}") from None


def table(
    path: Path, megabytes: int, key_columns: Collection[str], errors: str = "strict"
) -> Iterator[tuple[int, Cells]]:
    """The rows of a CSV file with their line numbers. Empty rows and repeats of the header are left out.

    The header is the first line that has one of `key_columns` beside other columns, and it shows the separator.
    """
    lines = io.StringIO(read_text(path, megabytes, errors)).readlines()
    above, separator = _find_header(path, lines, key_columns)
    reader = csv.reader(lines[above:], delimiter=separator, skipinitialspace=True)
    try:
        header = [name.strip().lower() for name in next(reader)]
        columns: dict[str, list[int]] = {}
        for place, name in enumerate(header):
            for spelling in dict.fromkeys((name, _identifier(name)) if name else ()):
                if spelling == name or spelling not in header:
                    columns.setdefault(spelling, []).append(place)
        for row in reader:
            texts = [text.strip() for text in row]
            if any(texts[len(header) :]):
                raise csv.Error("it has more cells than the header; put quotes around a cell that holds the separator")
            if any(texts) and not (len(texts) > 1 and all(map(_same_name, texts, header))):
                yield above + reader.line_num, Cells(path, columns, texts)
    except csv.Error as error:
        raise CommitwrightError(f"{path}, line {above + reader.line_num}: {error}") from None


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise CommitwrightError(f"{path} has format {version}, from a newer Commitwright: upgrade to read it")


def as_json(document: Any) -> str:
    return json.dumps(as_dict(document), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def as_dict(value: Any) -> Any:
    if is_dataclass(value):
        kept = (item.name for item in fields(value) if getattr(value, item.name) or item.metadata != ONLY_IF_SET)
        return {name: as_dict(getattr(value, name)) for name in kept}
    if isinstance(value, dict):
        return {key: as_dict(item) for key, item in value.items()}
    return list(map(as_dict, value)) if isinstance(value, list | tuple) else value


def _find_header(path: Path, lines: list[str], key_columns: Collection[str]) -> tuple[int, str]:
    """The number of lines above the header, and the separator."""
    start = lines[:_LINES_ABOVE_HEADER]
    for above in range(len(start)):
        for separator in _SEPARATORS:
            with suppress(csv.Error):
                row = next(csv.reader(start[above:], delimiter=separator, skipinitialspace=True))
                names = set(map(_identifier, row)) - {""}
                if len(names) > 1 and not names.isdisjoint(key_columns):
                    return above, separator
    if any("\0" in line for line in start):
        raise CommitwrightError(f"{path} is a workbook or UTF-16 text: save it as CSV UTF-8")
    raise CommitwrightError(
        f"{path} has no header: a line that names its columns, {' or '.join(key_columns)} among them"
    )


def _same_name(text: str, name: str) -> bool:
    return _identifier(text) == _identifier(name)


def _identifier(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower())


def _describe_error(error: Any) -> str:
    known = {
        "missing": "this key is missing",
        "unexpected_keyword_argument": "unknown key",
        "dataclass_type": "should be a mapping of keys to values",
    }
    cause = known.get(error["type"]) or error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{'.'.join(map(str, error['loc']))[:_MAX_KEY_PATH_CHARS]}: {cause}".removeprefix(": ")
