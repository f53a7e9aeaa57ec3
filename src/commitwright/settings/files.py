"""Commitwright's own settings files, and what each key may hold."""

from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from unicodedata import category

from commitwright import disk
from commitwright.conventions import CONVENTIONS
from commitwright.errors import CommitwrightError


def _text(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable()


def _texts(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(_text(item) and 0 < len(item) <= 200 for item in value)


def _name(value: Any) -> bool:
    """Letters with their marks, which Hindi needs, and no punctuation that could make a sentence of it."""
    return _text(value) and 0 < len(value) <= 30 and all(c in " ()-_" or category(c)[0] in "LMN" for c in value)


_RULES: dict[str, tuple[Callable[[Any], object], str]] = {
    "convention": (lambda value: _text(value) and value in CONVENTIONS, f"one of {', '.join(CONVENTIONS)}"),
    "types": (_texts, 'a list of names, like ["feat", "fix"]'),
    "scopes": (_texts, 'a list of names, like ["api", "ui"]'),
    "max_length": (lambda value: type(value) is int and value >= 20, "a whole number, at least 20"),
    "language": (_name, "a language's name"),
    "exclude": (_texts, 'a list of patterns, like ["vendor/", "*.snap"]'),
    "model": (_text, "a model's name"),
    "base_url": (_text, "a URL"),
    "api_key": (lambda value: isinstance(value, str), "text"),
    "timeout": (lambda value: type(value) in (int, float) and 0 < value <= 3600, "a number of seconds, up to 3600"),
    "build": (_text, "a folder"),
}
STYLE_KEYS = ("convention", "types", "scopes", "max_length", "language", "exclude")


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    return disk.read_text(path, 1) if path.is_file() else ""


def read_own(
    path: Path, honoured: Collection[str] = tuple(_RULES), warnings: list[str] | None = None
) -> dict[str, Any]:
    if not (text := read_text(path)):
        return {}

    import tomllib

    try:
        values = {key.lower().replace("-", "_"): value for key, value in tomllib.loads(text).items()}
    except tomllib.TOMLDecodeError as error:
        raise CommitwrightError(f"{path} is not valid TOML: {error}") from None
    for key in [key for key in values if key not in honoured]:
        import difflib

        # A misspelt `exclude` would expose files, so a near miss is an error even where other keys are passed over.
        close = difflib.get_close_matches(key, list(honoured), n=1, cutoff=0.7)
        nested = isinstance(values[key], dict) and values[key].keys() & set(honoured)
        if close or nested or warnings is None:
            advice = f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(honoured)}, under no heading"
            raise CommitwrightError(f"{path}: unknown key {key!r}; {advice}")
        warnings.append(f"{path.name} sets style only, so {key!r} is ignored")
        del values[key]
    return checked(values, str(path))


def checked(values: Mapping[str, Any], origin: str) -> dict[str, Any]:
    result = {}
    for key, value in values.items():
        if key == "convention" and isinstance(value, str):
            value = value.strip().lower().replace("_", "-").replace("conventional", "angular")
        if key in ("timeout", "max_length") and isinstance(value, str):
            with suppress(ValueError):
                value = int(value) if value.strip().isdigit() else float(value)
        accepts, expected = _RULES[key]
        if not accepts(value):
            raise CommitwrightError(f"{origin}: {key} should be {expected}")
        result[key] = tuple(value) if isinstance(value, list) else value
    return result
