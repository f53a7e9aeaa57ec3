"""Finds a repository's commitlint and commitizen configurations. They are read, and never run."""

import json
from importlib import import_module
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.settings.files import read_text
from commitwright.settings.linters.config import Config

MALFORMED = (ValueError, TypeError, LookupError, AttributeError, RecursionError, OverflowError)
"""What a configuration of the wrong shape raises."""

_JAVASCRIPT, _TYPESCRIPT = (".js", ".cjs", ".mjs"), (".ts", ".cts", ".mts")
_SCRIPT_SUFFIXES = _JAVASCRIPT + _TYPESCRIPT
_COMMITLINT_STEMS = (".commitlintrc", "commitlint.config")
# For each reader, the files in the order that its tool tries them, with the keys that lead to the configuration.
_FILES: dict[tuple[str, str], dict[str, tuple[str, ...]]] = {
    ("commitizen", "read"): {
        **dict.fromkeys((".cz.toml", "cz.toml"), ("tool", "commitizen")),
        **dict.fromkeys((".cz.json", "cz.json", ".cz.yaml", "cz.yaml"), ("commitizen",)),
        "pyproject.toml": ("tool", "commitizen"),
    },
    ("commitizen", "read_prompter"): {"package.json": ("config", "commitizen"), ".czrc": ()},
    ("commitlint", "read"): {
        **dict.fromkeys(("package.json", "package.yaml"), ("commitlint",)),
        **{f".commitlintrc{suffix}": () for suffix in ("", ".json", ".yaml", ".yml")},
        **{
            stem + suffix: ()
            for suffixes in (_JAVASCRIPT, _TYPESCRIPT)
            for stem in _COMMITLINT_STEMS
            for suffix in suffixes
        },
    },
}


def read_linters(top: Path, warnings: list[str]) -> list[Config]:
    """The first configuration of each tool. A broken file is reported, and does not stop this program."""
    configs = []
    for (module, reader), files in _FILES.items():
        for name, keys in files.items():
            if _is_program(top / name):
                configs.append(
                    Config(name, why_unenforced="it is a program rather than a plain literal, and is never run")
                )
                break
            try:
                if (config := _section(top / name, keys)) is None:
                    continue
                # Imported late, so that a repository with no linter does not wait for the rules.
                configs.append(getattr(import_module(f"{__name__}.{module}"), reader)(name, config))
            except (CommitwrightError, *MALFORMED) as error:
                warnings.append(f"{name} is ignored: {str(error).partition(chr(10))[0]}")
                configs.append(Config(name, why_unenforced="it cannot be read"))
            break
    return configs


def scripts(top: Path) -> list[str]:
    """Configurations that are programs, and so go unread. Those of cz-customizable are not read in any form."""
    for_commitlint = (path for stem in _COMMITLINT_STEMS for path in top.glob(f"{stem}.*") if _is_program(path))
    for_prompter = (path for path in top.glob(".cz-config.*") if path.suffix in _SCRIPT_SUFFIXES)
    return sorted(path.name for path in (*for_commitlint, *for_prompter))


def _is_program(path: Path) -> bool:
    """Whether it is a script that holds more than literals."""
    if path.suffix not in _SCRIPT_SUFFIXES or not path.is_file():
        return False
    try:
        _parse(path.name, read_text(path))
    except (CommitwrightError, OSError, ValueError):
        return True
    return False


def _section(path: Path, keys: tuple[str, ...]) -> Any:
    text = read_text(path)
    if not text or not all(key in text for key in keys):
        return None
    config = _parse(path.name, text)
    for key in keys:
        config = (config or {}).get(key)
    return config


def _parse(name: str, text: str) -> Any:
    if name.endswith(_SCRIPT_SUFFIXES):
        from commitwright.settings.linters.javascript import exported_literal

        return exported_literal(text)
    if name.endswith(".toml"):
        import tomllib

        return tomllib.loads(text)
    if text.lstrip().startswith("{") and not name.endswith(("yaml", "yml")):
        try:
            return json.loads(text)
        except ValueError:
            if name != ".commitlintrc":  # which may be YAML in braces
                raise

    import yaml

    try:
        return yaml.safe_load(text)
    except yaml.YAMLError as error:
        raise ValueError(f"not valid YAML: {error}") from None
