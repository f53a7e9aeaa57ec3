"""Commitwright's own settings files, and what each key may hold."""

import re
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any
from unicodedata import category

from commitwright import disk
from commitwright.conventions import CONVENTIONS
from commitwright.errors import CommitwrightError
from commitwright.patterns import lazy_regex

MIN_LINE_LIMIT = 20
"""The lowest `max_length`."""

_MAX_ITEM_CHARS = 200
_MAX_NAME_CHARS = 30
_MAX_TIMEOUT = 3600
_MAX_INSTRUCTION_CHARS = 2000
_MIN_DIFF_CHARS = 100
_TYPO_SIMILARITY = 0.7
_EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")


def _is_text(value: Any) -> bool:
    return isinstance(value, str) and value.isprintable()


def _is_text_list(value: Any) -> bool:
    return isinstance(value, list | tuple) and all(
        _is_text(item) and 0 < len(item) <= _MAX_ITEM_CHARS for item in value
    )


def _is_name(value: Any) -> bool:
    """Letters with their marks, which Hindi needs, and no punctuation that could make a sentence of it."""
    return (
        _is_text(value)
        and 0 < len(value) <= _MAX_NAME_CHARS
        and all(c in " ()-_" or category(c)[0] in "LMN" for c in value)
    )


def _is_url(value: Any) -> bool:
    return _is_text(value) and value.startswith(("http://", "https://"))


_RULES: dict[str, tuple[Callable[[Any], object], str]] = {
    "convention": (lambda value: _is_text(value) and value in CONVENTIONS, f"one of {', '.join(CONVENTIONS)}"),
    "types": (_is_text_list, 'a list of names, like ["feat", "fix"]'),
    "scopes": (_is_text_list, 'a list of names, like ["api", "ui"]'),
    "max_length": (
        lambda value: type(value) is int and value >= MIN_LINE_LIMIT,
        f"a whole number, at least {MIN_LINE_LIMIT}",
    ),
    "language": (_is_name, "a language's name"),
    "exclude": (_is_text_list, 'a list of patterns, like ["vendor/", "*.snap"]'),
    "model": (_is_text, "a model's name"),
    "base_url": (_is_text, "a URL"),
    "api_key": (lambda value: isinstance(value, str), "text"),
    "providers": (
        lambda value: isinstance(value, dict) and all(map(_is_url, value.values())),
        'a table of URLs, like {ollama = "http://gpu-box:11434"}',
    ),
    "headers": (
        lambda value: isinstance(value, dict) and all(_is_url(url) and isinstance(value[url], dict) for url in value),
        'a table by URL, like {"https://example.com/v1" = {X-Team = "tools"}}',
    ),
    "reasoning_effort": (lambda value: value in _EFFORTS, f"one of {', '.join(_EFFORTS)}"),
    "timeout": (
        lambda value: type(value) in (int, float) and 0 < value <= _MAX_TIMEOUT,
        f"a number of seconds, up to {_MAX_TIMEOUT}",
    ),
    "instructions": (
        lambda value: isinstance(value, str) and len(value) <= _MAX_INSTRUCTION_CHARS,
        f"text of at most {_MAX_INSTRUCTION_CHARS} characters",
    ),
    "body": (lambda value: value in ("auto", "always", "never"), "auto, always or never"),
    "diff_chars": (
        lambda value: type(value) is int and value >= _MIN_DIFF_CHARS,
        f"a whole number, at least {_MIN_DIFF_CHARS}",
    ),
    "build": (_is_text, "a folder"),
}
STYLE_KEYS = ("convention", "types", "scopes", "max_length", "language", "exclude", "instructions", "body")

_BACKSLASH_ADVICE = "between double quotes a backslash starts an escape, so write paths with /"
_LIKE_EXCLUDE = lazy_regex("exclu|ignore|skip|omit|hid|private|path")
_STRAY_FILES = {
    "pyproject.toml": r"^ *(?:\[tool\.commitwright\b.*\n(?:(?! *\[).*\n)*? *|(?:tool\.)?commitwright\b.*\b)exclude\b",
    **dict.fromkeys(
        ("commitwright.toml", ".commitwright.yaml", ".commitwright.yml", ".commitwright.json"), r"\bexclude\b"
    ),
    ".commitwrightignore": r"\S",
}


def read_text(path: Path) -> str:
    """Empty if there is no such file."""
    return disk.read_text(path, megabytes=1) if path.is_file() else ""


def usual_spelling(key: str) -> str:
    return key.lower().replace("-", "_")


def read_own(
    path: Path, honoured: Collection[str] = tuple(_RULES), warnings: list[str] | None = None
) -> dict[str, Any]:
    if not (text := read_text(path)):
        return {}

    parsed = _toml(text, path)
    values = {usual_spelling(key): value for key, value in parsed.items()}
    if len(values) < len(parsed):
        raise CommitwrightError(f"{path} has a key twice, in two spellings: keep one")
    for key in [key for key in values if key not in honoured]:
        import difflib

        # A misplaced `exclude` would expose files, so what could be one is an error even where other keys are ignored.
        close = difflib.get_close_matches(key, list(honoured), n=1, cutoff=_TYPO_SIMILARITY)
        if close or isinstance(values[key], dict | list) or _LIKE_EXCLUDE.search(key) or warnings is None:
            advice = f"did you mean '{close[0]}'?" if close else f"the keys are {', '.join(honoured)}, under no heading"
            raise CommitwrightError(f"{path}: unknown key {key!r}; {advice}")
        warnings.append(f"{path.name} sets style only, so {key!r} is ignored")
        del values[key]
    return checked(values, str(path))


def refuse_stray_exclude(top: Path, tracked_file: str) -> None:
    """Other tools take their settings from these files, so a user may well expect an `exclude` there to count."""
    for name, keys in _STRAY_FILES.items():
        text = (top / name).read_text(encoding="utf-8-sig", errors="replace") if (top / name).is_file() else ""
        if re.search(keys, text, re.M):
            raise CommitwrightError(
                f"{name}: nothing was sent, because settings are not read there; move them to {tracked_file}"
            )


def _toml(text: str, path: Path) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        advice = f"; {_BACKSLASH_ADVICE}" if "\\" in str(error) or "hex value" in str(error) else ""
        raise CommitwrightError(f"{path} is not valid TOML: {error}{advice}") from None


def checked(values: Mapping[str, Any], origin: str) -> dict[str, Any]:
    result = {}
    for key, value in values.items():
        if key == "convention" and isinstance(value, str):
            value = value.strip().lower().replace("_", "-").replace("conventional", "angular")
        if key in ("timeout", "max_length", "diff_chars") and isinstance(value, str):
            with suppress(ValueError):
                value = int(value) if value.strip().isdigit() else float(value)
        if key == "reasoning_effort":
            value = str(value).strip().lower()
        if key == "body":
            value = {"true": "always", "false": "never"}.get(str(value).lower(), str(value).strip().lower())
        for pattern in value if key == "exclude" and isinstance(value, list) else ():
            if isinstance(pattern, str) and not pattern.isprintable():
                cause = f"the exclude pattern {pattern!r} has a control character"
                raise CommitwrightError(f"{origin}: {cause}; {_BACKSLASH_ADVICE}")
        accepts, expected = _RULES[key]
        if not accepts(value):
            raise CommitwrightError(f"{origin}: {key} should be {expected}")
        result[key] = tuple(value) if isinstance(value, list) else value
    return result
