"""The style that a commitlint or commitizen configuration demands. Only static files are read; none is run."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from commitwright.conventions import angular
from commitwright.errors import CommitwrightError
from commitwright.settings.files import checked, read_text

_CONVENTIONAL = {"convention": "angular", "types": (*angular.TYPES, "revert")}


def _commitlint(config: Any) -> dict[str, Any]:
    rules = {name: [*rule, None, None] for name, rule in config.get("rules", {}).items()}
    style: dict[str, Any] = {}
    if any(name in str(config.get("extends")) for name in ("conventional", "angular")):
        style = {**_CONVENTIONAL, "max_length": 100, "capitalised": False, "full_stop": False}
        if "angular" in str(config["extends"]):
            style |= {"types": tuple(kind for kind in style["types"] if kind != "chore"), "max_length": 72}
    for name, key in (("type-enum", "types"), ("scope-enum", "scopes"), ("header-max-length", "max_length")):
        level, when, value, *_ = rules.get(name, [None, None, None])
        if level and when == "always":
            style |= checked({key: value}, name) | ({"convention": "angular"} if key != "max_length" else {})
        elif level == 0:
            style.pop(key, None)
    level, when, *_ = rules.get("scope-empty", [0, None])
    if level:
        style["scope_use"] = "required" if when == "never" else "forbidden"
    level, when, cases, *_ = rules.get("subject-case", [0, None, None])
    if level and "sentence-case" in str(cases):
        style["capitalised"] = when == "always"
    return style


def _commitizen(config: Any) -> dict[str, Any]:
    conventional = "conventional" in str(config.get("name", config.get("path", "conventional")))
    found = {
        "max_length": config.get("message_length_limit") or config.get("maxHeaderWidth"),
        "types": list(config.get("types", ())),
    }
    for question in config.get("customize", {}).get("questions", []):
        key = {"change_type": "types", "prefix": "types", "type": "types", "scope": "scopes"}.get(
            question.get("name"), ""
        )
        choices = (choice["value"] if isinstance(choice, dict) else choice for choice in question.get("choices", []))
        found[key] = [choice for choice in choices if choice]
    style = checked({key: value for key, value in found.items() if key and value}, "commitizen")
    return style | ({"convention": "angular"} if conventional or "types" in style else {})


_Reader = Callable[[Any], dict[str, Any]]
_FILES: list[tuple[str, tuple[str, ...], _Reader]] = [
    *((name, ("tool", "commitizen"), _commitizen) for name in ("pyproject.toml", ".cz.toml", "cz.toml")),
    *((name, ("commitizen",), _commitizen) for name in (".cz.json", "cz.json", ".cz.yaml", "cz.yaml")),
    (".czrc", (), _commitizen),
    ("package.json", ("config", "commitizen"), _commitizen),
    ("package.json", ("commitlint",), _commitlint),
    *((f".commitlintrc{suffix}", (), _commitlint) for suffix in ("", ".json", ".yaml", ".yml")),
]


def read_linters(top: Path, warnings: list[str]) -> list[tuple[str, dict[str, Any]]]:
    """Another tool's broken file is reported, and does not stop this one."""
    layers = []
    for name, keys, reader in _FILES:
        try:
            text = read_text(top / name)
            if text and all(key in text for key in keys):
                config = _parse(name, text)
                for key in keys:
                    config = (config or {}).get(key)
                if config:
                    layers.append((name, reader(config)))
        except (CommitwrightError, ValueError, TypeError, LookupError, AttributeError) as error:
            warnings.append(f"{name} is ignored: {str(error).splitlines()[0]}")
    return layers


def scripts(top: Path) -> list[str]:
    """Configurations that are programs, and so go unread."""
    found = (
        path for pattern in ("commitlint.config.*", ".commitlintrc.*", ".cz-config.*") for path in top.glob(pattern)
    )
    return sorted(path.name for path in found if path.suffix.endswith(("js", "ts")))


def _parse(name: str, text: str) -> Any:
    if name.endswith(".toml"):
        import tomllib

        return tomllib.loads(text)
    if text.lstrip().startswith("{") and not name.endswith(("yaml", "yml")):
        return json.loads(text)

    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {error}") from None
