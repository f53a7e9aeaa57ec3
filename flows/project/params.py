"""Reads and checks params.yaml."""

import difflib
import re
import shlex
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from pydantic import BaseModel, Field, PositiveFloat, PositiveInt, ValidationError, model_validator
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from commitwright import disk
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.spec import Filters, Section, Source, Split
from commitwright.evaluation.systems import SYSTEMS, load_system

if TYPE_CHECKING:
    from commitwright.evaluation.systems.base import System

PATH = Path("params.yaml")
MAX_EXAMPLES = 10
WHOLE_DIFF = 10**12
"""The room that a diff gets where `diff_chars` is null."""


class Pool(Section):
    min_tokens: float = Field(default=0, ge=0)
    what_why: bool = False


class Imported(Section):
    file: str
    column: str = "message"
    against: str | None = None
    unless_in: list[str] = Field(default_factory=list)


class Judge(Section):
    model: str
    against: str | list[str]

    @property
    def rivals(self) -> list[str]:
        return [self.against] if isinstance(self.against, str) else self.against

    """The systems that the reference is compared with, by preference."""


class Claims(Section):
    paper: Literal["thesis", "ericommitter"]
    judge: str | None = None
    """The model that stands in for the paper's raters."""
    rated_commits: PositiveInt = 50


class Requests(Section):
    """The keys of `writer` that a corpus may set for itself. Only those that it names count."""

    diff_chars: int | None = Field(default=None, ge=100)
    max_tokens: PositiveInt | None = None
    temperature: float | None = Field(default=None, ge=0)
    top_p: float | None = Field(default=1.0, gt=0, le=1)
    repeats: PositiveInt = 1


class Corpus(Section):
    sources: list[Source] = Field(min_length=1)
    filters: Filters
    split: Split
    systems: list[str] = Field(min_length=1)
    reference: str
    model: str | None = None
    """In place of `writer.model`."""
    writer: Requests = Requests()
    judge: Judge | None = None
    claims: Claims | None = None
    pool: Pool = Pool()
    curate: bool = False
    compare_classifiers: bool = True
    """Whether the encoder is trained and reported even where `classifier.use` is `linear`."""
    imported: dict[str, Imported] = Field(default_factory=dict)

    @property
    def scored(self) -> list[str]:
        """Its own systems, then the imported ones that answer the corpus's own references."""
        return [*self.systems, *(name for name, source in self.imported.items() if not source.against)]

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        replay = self.split.by == "replay"
        if replay and not all(source.git for source in self.sources):
            raise ValueError("a replay needs git sources")
        if not replay and any(source.test for source in self.sources):
            raise ValueError("a source has a `test` of its own only in a replay")
        if {bool(source.side) for source in self.sources} != {self.split.by == "given"}:
            raise ValueError("every source has a `side` in a split that is `given`, and none in any other")
        if both := set(self.systems) & set(self.imported):
            raise ValueError(f"{min(both)} is both a system and imported")
        if self.judge and not (self.judge.rivals and set(self.judge.rivals) <= set(self.scored) - {self.reference}):
            raise ValueError("`judge.against` should be one of this corpus's systems, other than the reference")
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
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"


class Writer(Requests):
    model: str
    rendering: Literal["best", "chat", "completion"]
    trial_commits: PositiveInt
    diff_chars: int | None = Field(ge=100)
    """None leaves every diff as it is."""
    max_tokens: PositiveInt | None
    temperature: float | None = Field(ge=0)

    @property
    def omitted(self) -> list[str]:
        """The settings that are left to the model, in a judge's requests too."""
        return [name for name in ("max_tokens", "temperature") if getattr(self, name) is None]


class Training(Section):
    epochs: PositiveInt = 1
    minutes: PositiveFloat | None = None
    seed: int = Field(default=0, ge=0, lt=2**32)


class Tuning(Training):
    commits: PositiveInt = 2400
    held_back: PositiveInt = 60
    learning_rate: PositiveFloat = 1e-3
    batch_size: PositiveInt = 4


class WhatWhy(Section):
    labels: str = "../shared/data/what-why"
    encoder: str = "google-bert/bert-base-uncased"
    epochs: PositiveInt = 6


class Race(Training):
    model: str = "google/flan-t5-small"
    commits: PositiveInt = 1200
    max_tokens: int = Field(default=128, ge=8)
    learning_rate: PositiveFloat = 5e-4
    batch_size: PositiveInt = 8


class Ablation(Section):
    corpus: str
    systems: list[str] = Field(min_length=1)
    parameter: str
    values: dict[str, Any] = Field(min_length=1)
    fixed: dict[str, Any] = Field(default_factory=dict)
    pool: PositiveInt = 3000
    test: PositiveInt = 100


class Entry(Section):
    method: str | None = None
    model: str | None = None
    diff_chars: int | None = Field(default=None, ge=100)
    examples: int = Field(default=1, ge=1, le=MAX_EXAMPLES)
    chat: str | None = None
    completion: str | None = None


class Price(Section):
    """Of a million tokens."""

    input: float = Field(ge=0, allow_inf_nan=False)
    output: float = Field(ge=0, allow_inf_nan=False)

    def of(self, input_tokens: int, output_tokens: int) -> float:
        return (input_tokens * self.input + output_tokens * self.output) / 1_000_000


class Runtime(Section):
    concurrency: PositiveInt
    deadline_seconds: PositiveFloat
    port: int = Field(gt=0, lt=2**16)
    every_minutes: PositiveFloat
    runner: str = "threads"
    launch: str | None = None
    spending_cap: float | None = Field(default=None, ge=0, allow_inf_nan=False)
    prices: dict[str, Price] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not re.fullmatch(r"threads|dask|(tcp|tls)://\S+:\d+", self.runner):
            raise ValueError("`runner` is threads, dask, or a scheduler's address such as tcp://10.0.0.1:8786")
        if self.spending_cap is not None and "://" in self.runner:
            raise ValueError("`spending_cap` cannot hold workers on other machines; set `runner` to threads or dask")
        shlex.split(self.launch or "")
        return self


class Params(Section):
    selected: list[str] = Field(min_length=1)
    corpora: dict[str, Corpus]
    classifier: Classifier
    embedding: Embedding
    retrieval: Retrieval
    writer: Writer
    tuning: Tuning = Tuning()
    what_why: WhatWhy = WhatWhy()
    race: Race = Race()
    systems: dict[str, Entry]
    ablations: dict[str, Ablation] = Field(default_factory=dict)
    runtime: Runtime

    def system(self, name: str) -> "System":
        return load_system(self.method(name))

    def stages(self, corpus: Corpus, system: str) -> set[str]:
        """Those that work out the system's inputs."""
        stages = self.system(system).stages(replay=corpus.split.by == "replay")
        return stages if corpus.compare_classifiers or self.classifier.use == "encoder" else stages - {"finetune"}

    def writer_for(self, corpus: Corpus) -> Writer:
        """`writer`, with what the corpus sets for itself."""
        own = corpus.writer.model_dump(exclude_unset=True)
        return self.writer.model_copy(update=own | {"model": corpus.model or self.writer.model})

    def method(self, name: str) -> str:
        return self.systems.get(name, Entry()).method or name

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        _known("corpus", [*self.selected, *(ablation.corpus for ablation in self.ablations.values())], self.corpora)
        _known("system", map(self.method, self.systems), SYSTEMS)
        imported = [name for corpus in self.corpora.values() for name in corpus.imported]
        for name in (*self.corpora, *self.systems, *self.ablations, *imported):
            if not re.fullmatch(r"(?!\d)[\w-]+", name):
                raise ValueError(f"the name '{name}' may hold only letters, digits, - and _")
        for name, corpus in self.corpora.items():
            try:
                self._check(corpus, name in self.selected)
            except ValueError as error:
                raise ValueError(f"corpora.{name}: {error}") from None
        return self

    def _check(self, corpus: Corpus, selected: bool) -> None:
        if selected:
            _known("system", map(self.method, corpus.systems), SYSTEMS)
            if absent := set(corpus.systems) - set(self.systems):
                raise ValueError(f"it lists {', '.join(sorted(absent))}: add it under `systems` too")
            if (writer := self.writer_for(corpus)).repeats > 1 and writer.temperature == 0:
                raise ValueError("`writer.repeats` would pay for the same reply again: set a temperature above 0")
        if corpus.reference not in corpus.scored:
            raise ValueError(f"the reference '{corpus.reference}' is not among this corpus's systems")
        for name in (name for name in corpus.systems if self.method(name) in SYSTEMS):
            try:
                stages = self.stages(corpus, name)
            except ValueError as limit:
                raise ValueError(f"{name} {limit}") from None
            if "tune" in stages and (corpus.model or self.systems.get(name, Entry()).model):
                raise ValueError(f"{name} is tuned from writer.model, so it takes no model of its own")


def load() -> Params:
    try:
        return Params.model_validate(read(PATH))
    except ValidationError as error:
        raise CommitwrightError("\n".join(f"{PATH}: {_describe(found)}" for found in error.errors())) from None


def read(path: Path, yaml: YAML | None = None) -> Any:
    try:
        return (yaml or YAML(typ="safe")).load(disk.read_text(path, 16))
    except (OSError, YAMLError) as error:
        raise CommitwrightError(f"cannot read {path}: {error}") from None


@contextmanager
def checking(key: str) -> Iterator[None]:
    """Puts the key of params.yaml in front of an error that its value caused."""
    try:
        yield
    except CommitwrightError as error:
        raise CommitwrightError(f"{PATH}: {key}: {error}") from None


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
