"""Turns what was chosen for one run, with `make repro` or in Prefect's form, into changes to params.yaml."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from commitwright.errors import CommitwrightError
from flows.project import params


def changes_for(corpora: Sequence[str], model: str = "", overrides: Sequence[str] = ()) -> list[dict[str, Any]]:
    changes: list[dict[str, Any]] = []
    if corpora or model:
        settings = params.load()
        if unknown := [name for name in corpora if name not in settings.corpora]:
            raise CommitwrightError(f"unknown corpus '{unknown[0]}'; choose from {', '.join(settings.corpora)}")
        selected = list(corpora) or settings.selected
        if selected != settings.selected:
            changes.append({"selected": selected})
        if model:
            keys = {f"corpora.{name}.model" if settings.corpora[name].model else "writer.model" for name in selected}
            changes += [nested(key, model) for key in sorted(keys)]
    return changes + [_override(text) for text in overrides]


def nested(key: str, value: Any) -> dict[str, Any]:
    return dict(reduce(lambda inner, part: {part: inner}, reversed(key.split(".")), value))


def _override(text: str) -> dict[str, Any]:
    key, _, value = map(str.strip, text.partition("="))
    if not value or not all(key.split(".")):
        raise CommitwrightError(f"the override '{text}' should be KEY=VALUE, such as writer.temperature=0.5")
    try:
        return nested(key, YAML(typ="safe").load(value))
    except (YAMLError, ValueError):
        raise CommitwrightError(f"in the override '{text}', the value is not YAML; put it in quotes") from None
