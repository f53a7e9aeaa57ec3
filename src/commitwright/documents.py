"""The JSON, TOML and CSV files that people keep and pass around."""

import csv
import io
import json
import tomllib
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json

from commitwright.disk import read_text
from commitwright.errors import CommitwrightError

Document = TypeVar("Document")

FORMAT = 1


def read(path: Path, kind: type[Document], what: str, megabytes: int = 512) -> Document:
    """A dataclass from JSON, or from TOML if the file is named so. `what` completes "FILE is not ..."."""
    text = read_text(path, megabytes)
    try:
        content = tomllib.loads(text) if path.suffix.lower() == ".toml" else from_json(text, allow_inf_nan=False)
        if isinstance(content, dict) and isinstance(content.get("format"), int):
            check_format(path, content["format"])
        return TypeAdapter(kind).validate_python(content)
    except ValidationError as error:
        raise CommitwrightError(f"{path} is not {what}: {'; '.join(map(_fault, error.errors()[:3]))}") from None
    except (ValueError, RecursionError) as error:
        raise CommitwrightError(f"{path} is not {what}: {error}") from None


def table(path: Path, megabytes: int) -> Iterator[tuple[int, dict[str, str]]]:
    """The rows of a CSV file with their line numbers, by the lower-cased names on its first line."""
    text = read_text(path, megabytes)
    start = text.lstrip("\n")
    separator, skipped = max(",;\t", key=start.partition("\n")[0].count), len(text) - len(start)
    reader = csv.DictReader(io.StringIO(start), delimiter=separator, restval="", skipinitialspace=True)
    try:
        for cells in reader:
            if any(cells.pop(None, ())):
                raise csv.Error("it has more cells than the first line has names")
            if any(map(str.strip, cells.values())):
                yield reader.line_num + skipped, {name.strip().lower(): cell.strip() for name, cell in cells.items()}
    except csv.Error as error:
        raise CommitwrightError(f"{path}, line {reader.line_num + skipped}: {error}") from None


def check_format(path: Path, version: int) -> None:
    if version > FORMAT:
        raise CommitwrightError(f"{path} has format {version}, from a newer Commitwright: upgrade to read it")


def as_json(document: Any) -> str:
    return json.dumps(asdict(document), indent=2, ensure_ascii=False, allow_nan=False) + "\n"


def _fault(error: Any) -> str:
    known = {
        "missing": "this key is missing",
        "unexpected_keyword_argument": "unknown key",
        "dataclass_type": "should be a mapping of keys to values",
    }
    cause = known.get(error["type"]) or error["msg"].removeprefix("Value error, ").removeprefix("Input ")
    return f"{'.'.join(map(str, error['loc']))[:100]}: {cause}".removeprefix(": ")
