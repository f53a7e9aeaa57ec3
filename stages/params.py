"""Reads and checks params.yaml."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from commitwright.corpora.spec import Filters, Section, Source, Split
from commitwright.errors import CommitwrightError
from commitwright.systems import SYSTEMS

PATH = Path("params.yaml")


class Corpus(Section):
    sources: list[Source] = Field(min_length=1)
    filters: Filters
    split: Split
    systems: list[str] = Field(min_length=1)
    reference: str

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _known("system", self.systems, SYSTEMS)
        if self.reference not in self.systems:
            raise ValueError(f"the reference '{self.reference}' is not among this corpus's systems")
        replay = self.split.by == "replay"
        if replay and any(source.chronicle for source in self.sources):
            raise ValueError("a replay needs git sources")
        if not replay and any(source.test for source in self.sources):
            raise ValueError("a source has a `test` of its own only in a replay")
        for name in self.systems:
            if SYSTEMS[name].history and not replay:
                raise ValueError(f"{name} reads a commit's own ancestors, so it needs `split: {{by: replay}}`")
            if replay and SYSTEMS[name].upper_bound:
                raise ValueError(f"{name} is told the true type, which a replay never does")
        return self


class Encoder(Section):
    model: str
    max_tokens: int = Field(ge=8)
    epochs: PositiveInt
    learning_rate: PositiveFloat
    batch_size: PositiveInt
    warmup: float = Field(ge=0, lt=1)
    clip: PositiveFloat
    checks_per_epoch: PositiveInt
    seed: int = Field(ge=0, lt=2**32)


class Classifier(Section):
    use: Literal["linear", "encoder"]
    encoder: Encoder


class Embedding(Section):
    model: str
    chunk_size: int | None = Field(ge=50)


class Retrieval(Section):
    hits: PositiveInt


class Writer(Section):
    model: str
    rendering: Literal["best", "chat", "completion"]
    trial_commits: PositiveInt
    diff_chars: int = Field(ge=100)
    max_tokens: PositiveInt
    temperature: float = Field(ge=0)


class Tuning(Section):
    commits: PositiveInt = 2400
    held_back: PositiveInt = 60
    epochs: PositiveInt = 1
    minutes: PositiveFloat | None = None
    learning_rate: PositiveFloat = 1e-3
    batch_size: PositiveInt = 4
    seed: int = Field(default=0, ge=0, lt=2**32)


class Templates(Section):
    chat: str | None = None
    completion: str | None = None


class Runtime(Section):
    concurrency: PositiveInt
    deadline_seconds: PositiveFloat
    port: int = Field(gt=0, lt=2**16)
    every_minutes: PositiveFloat


class Params(Section):
    selected: list[str] = Field(min_length=1)
    corpora: dict[str, Corpus]
    classifier: Classifier
    embedding: Embedding
    retrieval: Retrieval
    writer: Writer
    tuning: Tuning = Tuning()
    systems: dict[str, Templates]
    runtime: Runtime

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _known("corpus", self.selected, self.corpora)
        _known("system", self.systems, SYSTEMS)
        for name, corpus in self.corpora.items():
            if not name.replace("-", "_").isidentifier():
                raise ValueError(f"the corpus name '{name}' may hold only letters, digits, - and _")
            if name in self.selected and (absent := set(corpus.systems) - set(self.systems)):
                raise ValueError(f"corpus {name} lists {', '.join(sorted(absent))}: add it under `systems` too")
        return self


def load() -> Params:
    try:
        return Params.model_validate(read(PATH))
    except ValidationError as error:
        raise CommitwrightError("\n".join(f"{PATH}: {_describe(found)}" for found in error.errors())) from None


def read(path: Path, yaml: YAML | None = None) -> Any:
    try:
        return (yaml or YAML(typ="safe")).load(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError:
        raise CommitwrightError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except (OSError, YAMLError) as error:
        raise CommitwrightError(f"cannot read {path}: {error}") from None


def update(changes: Mapping[str, Any]) -> None:
    """Merges values into params.yaml, keeping its comments and layout."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    document = read(PATH, yaml)
    _merge(document, changes)
    partial = PATH.with_suffix(".partial")
    yaml.dump(document, partial)
    partial.replace(PATH)


def _merge(document: Any, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, Mapping) and isinstance(document.get(key), Mapping):
            _merge(document[key], value)
        elif isinstance(value, list) and isinstance(document.get(key), list):
            document[key][:] = value
        else:
            document[key] = value


def _known(kind: str, names: Any, known: Mapping[str, object]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"unknown {kind} '{name}'; choose from {', '.join(known)}")


def _describe(error: Mapping[str, Any]) -> str:
    place = ".".join(map(str, error["loc"]))
    if error["type"] == "extra_forbidden":
        close = difflib.get_close_matches(str(error["loc"][-1]), _keys(Params), n=1)
        return f"{place}: unknown key" + (f"; did you mean '{close[0]}'?" if close else "")
    if error["type"] == "missing":
        return f"{place}: this key is missing"
    if error["type"] == "value_error":
        return f"{place}: {error['ctx']['error']}".removeprefix(": ")
    expected = "should be a mapping of keys to values" if error["type"] == "model_type" else error["msg"]
    advice = "; put it in quotes" if error["type"] == "string_type" and error["input"] is not None else ""
    return f"{place or 'the file'}: {expected.removeprefix('Input ')}, not {error['input']!r:.60}{advice}"


def _keys(annotation: Any) -> set[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        fields = annotation.model_fields
        return set(fields).union(*(_keys(field.annotation) for field in fields.values()))
    return set().union(*map(_keys, get_args(annotation)))
