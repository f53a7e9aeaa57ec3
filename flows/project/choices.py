"""Turns what was chosen for one run, with `make repro` or in Prefect's form, into changes to params.yaml."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from commitwright.errors import CommitwrightError
from flows.project import params

_SET_BY_A_CORPUS_TOO = {f"writer.{key}" for key in ("model", *params.Requests.model_fields)}


def changes_for(corpora: Sequence[str], model: str = "", overrides: Sequence[str] = ()) -> list[dict[str, Any]]:
    values = dict(map(_override, overrides))
    if model:
        values.setdefault("writer.model", model)
    if not (corpora or values.keys() & _SET_BY_A_CORPUS_TOO):
        return [nested(key, value) for key, value in values.items()]
    settings = params.load()
    if unknown := [name for name in corpora if name not in settings.corpora]:
        raise CommitwrightError(f"unknown corpus '{unknown[0]}'; choose from {', '.join(settings.corpora)}")
    selected = list(corpora) or settings.selected
    changes: list[dict[str, Any]] = [{"selected": selected}] if selected != settings.selected else []
    for key, value in values.items():
        places = {key_in_force(key, name, settings.corpora[name]) for name in selected}
        changes += [nested(place, value) for place in sorted(places)]
    return changes


def key_in_force(key: str, name: str, corpus: params.Corpus) -> str:
    """A corpus's own value takes the place of the one under `writer`, so changing that one would do nothing."""
    if key == "writer.model" and corpus.model:
        return f"corpora.{name}.model"
    return f"corpora.{name}.{key}" if key in {f"writer.{own}" for own in corpus.writer.model_fields_set} else key


def nested(key: str, value: Any) -> dict[str, Any]:
    return dict(reduce(lambda inner, part: {part: inner}, reversed(key.split(".")), value))


def _override(text: str) -> tuple[str, Any]:
    key, _, value = map(str.strip, text.partition("="))
    if not value or not all(key.split(".")):
        raise CommitwrightError(f"the override '{text}' should be KEY=VALUE, such as writer.temperature=0.5")
    try:
        return key, YAML(typ="safe").load(value)
    except (YAMLError, ValueError):
        raise CommitwrightError(f"in the override '{text}', the value is not YAML; put it in quotes") from None
