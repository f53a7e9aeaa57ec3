"""The settings in force, and where each came from."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from typing import Any

from commitwright.changes.exclude import Exclusions, as_gitignore
from commitwright.conventions.style import Style
from commitwright.folders import user_file
from commitwright.settings.files import STYLE_KEYS, checked, read_own, refuse_stray_exclude
from commitwright.settings.linters import read_linters
from commitwright.settings.linters.config import Config

TRACKED_FILE = ".commitwright.toml"

_ENVIRONMENT = {
    "COMMITWRIGHT_MODEL": "model",
    "OPENAI_BASE_URL": "base_url",
    "OPENAI_API_KEY": "api_key",
    "COMMITWRIGHT_REASONING_EFFORT": "reasoning_effort",
    "COMMITWRIGHT_TIMEOUT": "timeout",
    "COMMITWRIGHT_LANGUAGE": "language",
    "COMMITWRIGHT_DIFF_CHARS": "diff_chars",
    "COMMITWRIGHT_BUILD": "build",
}
_STYLE_FIELDS = tuple(field.name for field in fields(Style))


@dataclass(frozen=True)
class Settings:
    values: Mapping[str, Any]
    origins: Mapping[str, str]
    warnings: list[str]
    linters: Sequence[Config] = ()
    top: Path | None = None
    excludes: Sequence[tuple[str, Sequence[str]]] = ()
    """Each file's patterns, with its name."""
    key_url: str | None = None
    """The `base_url` beside which the `api_key` in force is written."""
    server_key: str | None = None
    """The `api_key` that is written beside the `base_url` in force."""

    @cached_property
    def exclusions(self) -> Exclusions:
        """Checked on first use, so that a faulty pattern stops what reads a change, and not `check`."""
        if self.top:
            refuse_stray_exclude(self.top, TRACKED_FILE)
        return Exclusions(tuple(as_gitignore(patterns, self.top, origin) for origin, patterns in self.excludes))

    def get(self, key: str, default: Any = None) -> Any:
        return self.values.get(key, default)

    def api_key_for(self, url: str) -> str | None:
        """A key that is written beside a `base_url` is for that server alone, and that server gets no other."""
        if self.server_key and _server_of(self.values["base_url"]) == _server_of(url):
            return self.server_key
        is_anothers = self.key_url and _server_of(self.key_url) != _server_of(url)
        return None if is_anothers else self.values.get("api_key")

    @property
    def style(self) -> dict[str, Any]:
        """The fields of a style that are not left to detection."""
        return {key: self.values[key] for key in _STYLE_FIELDS if key in self.values}


def load(top: Path | None, flags: Mapping[str, Any]) -> Settings:
    """Later layers win. Excluded paths add up, so that no layer can expose what another hides."""
    layers = [(str(user_file()), read_own(user_file()))]
    warnings: list[str] = []
    linters = read_linters(top, warnings) if top else []
    layers += [(config.file, dict(config.style)) for config in linters]
    if top:
        tracked = read_own(top / TRACKED_FILE, STYLE_KEYS, warnings)
        layers.append((TRACKED_FILE, tracked))
    layers += [
        (name, checked({key: os.environ[name]}, name)) for name, key in _ENVIRONMENT.items() if os.environ.get(name)
    ]
    layers += [(f"--{key}", checked({key: value}, f"--{key}")) for key, value in flags.items() if value is not None]
    values: dict[str, Any] = {}
    origins: dict[str, str] = {}
    for origin, layer in layers:
        for key, value in layer.items():
            adds = key in ("exclude", "instructions") and key in values
            value = f"\n{value}" if adds and key == "instructions" else value
            values[key] = values[key] + value if adds else value
            origins[key] = f"{origins[key]} and {origin}" if adds else origin
    excludes = [(origin, layer["exclude"]) for origin, layer in layers if layer.get("exclude")]
    key_url = dict(layers)[origins["api_key"]].get("base_url") if "api_key" in origins else None
    server_key = dict(layers)[origins["base_url"]].get("api_key") if "base_url" in origins else None
    return Settings(values, origins, warnings, linters, top, excludes, key_url, server_key)


def _server_of(url: str) -> str:
    return url.partition("://")[2].partition("/")[0].lower()
