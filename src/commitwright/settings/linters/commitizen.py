"""Reads the configurations of both commitizens: Python's, which lints, and JavaScript's, which only prompts."""

from typing import Any

from commitwright.conventions.angular import Angular
from commitwright.conventions.linters.commitizen import Commitizen
from commitwright.patterns import lazy_regex
from commitwright.settings.files import MIN_LINE_LIMIT, checked
from commitwright.settings.linters.config import Config

_CONVENTIONAL = "cz_conventional_commits"
_TYPES = (*Angular.TYPES, "revert", "bump")
_SCHEMAS = {
    _CONVENTIONAL: (
        rf"(?s)(?:{'|'.join(_TYPES)})(?:\(\S+\))?!?: [^\n\r]+(?:\n\n.*|\s*)$",
        f"be {Angular.PATTERN}, with a blank line before any body; start with one of {', '.join(_TYPES)}",
    ),
    "cz_jira": (r".*[A-Z]{2}-[0-9]+ (?:.* )?#.", "have an issue's key and then a #command"),
}
_ALLOWED_PREFIXES = ("Merge", "Revert", "Pull request", "fixup!", "squash!", "amend!")
_QUESTIONS = {"change_type": "types", "prefix": "types", "type": "types", "scope": "scopes"}
_LEADING_CHOICES = lazy_regex(r"(?:\(\?\w+\))?\^?\(+(?:\?:|\?P<\w+>)?([\w -]+(?:\|[\w -]+)+)\)[^:]*:")


def read(file: str, config: Any) -> Config:
    name, limit = config.get("name", _CONVENTIONAL), int(config.get("message_length_limit") or 0)
    found: dict[str, Any] = {"types": _TYPES if name == _CONVENTIONAL else ()}
    schema = _SCHEMAS.get(name)
    if name == "cz_customize":
        custom = config.get("customize", {})
        pattern = custom.get("schema_pattern") or ""
        if leading := _LEADING_CHOICES.match(pattern):
            found["types"] = leading[1].split("|")
        found |= _choices(custom.get("questions", []))
        schema = pattern, f"match {pattern}"
    style = _style(found | {"max_length": limit and max(limit, MIN_LINE_LIMIT)}, "conventional" in name)
    if schema is None:
        return Config(file, style, why_unenforced=f"it uses {name}, which is not known here")
    prefixes = tuple(config.get("allowed_prefixes", _ALLOWED_PREFIXES))
    return Config(file, style, Commitizen(*schema, prefixes, limit))


def read_prompter(file: str, config: Any) -> Config:
    found = {"max_length": config.get("maxHeaderWidth"), "types": list(config.get("types", ()))}
    return Config(file, _style(found, "conventional" in config.get("path", "conventional")))


def _choices(questions: Any) -> dict[str, list[str]]:
    found = {}
    for question in questions:
        values = (choice["value"] if isinstance(choice, dict) else choice for choice in question.get("choices", []))
        if (key := _QUESTIONS.get(question.get("name"))) and (names := list(filter(None, values))):
            found[key] = names
    return found


def _style(found: dict[str, Any], conventional: bool) -> dict[str, Any]:
    style = checked({key: value for key, value in found.items() if value}, "commitizen")
    if "types" in style:
        style["type_synonyms"] = True
    return style | ({"convention": "angular"} if conventional or "types" in style else {})
