"""Predicts type and scope in one repository: by rules at first, then by a model fitted on earlier commits."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from commitwright.changes.diff import Change
from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.intent import intent_of, main_file, only_new_code
from commitwright.changes.words import words
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import allows_scope
from commitwright.conventions.header import Header
from commitwright.conventions.style import Style
from commitwright.history.classifier import linear
from commitwright.history.classifier.features import Features, features
from commitwright.history.context import Context

MIN_LABELS = 20
"""With fewer labelled commits, no model is fitted."""

_FEW_LABELS = 200
_TYPES_KNOWN_BY_PATH = ("docs", "test", "ci")
_MAX_PREDICTIONS = 3
# An example's weight has a constant part, and a part that halves with its age in commits.
_BASE_WEIGHT, _RECENCY_WEIGHT, _HALF_LIFE = 0.2, 1.5, 600
# A model is refitted once history has grown by a share of its labels, but within these numbers of commits.
_REFIT_SHARE, _MIN_REFIT_INTERVAL, _MAX_REFIT_INTERVAL = 0.25, 5, 50
_MAX_STORED_MODELS = 4


class _ModelMetadata(NamedTuple):
    base: str
    """The commit it was fitted at."""
    labels: int
    commits: int
    """How many were indexed then."""


def usable_model(folder: Path, window: Sequence[str], convention: str, commits: int) -> Path | None:
    """A model fitted at one of the newest ancestors, when the index held at least half the commits it does now."""
    for path in sorted(folder.glob(f"model_{convention}_*_*_*.sqlite")):
        fitted = _metadata(path)
        interval = min(max(int(fitted.labels * _REFIT_SHARE), _MIN_REFIT_INTERVAL), _MAX_REFIT_INTERVAL)
        if fitted.base in window[:interval] and 2 * fitted.commits >= commits:
            return path
    return None


def fit_model(
    folder: Path,
    base: str,
    convention: str,
    commits: int,
    headers: Mapping[int, Header],
    features: Mapping[int, Features],
) -> Path:
    """`headers` is ordered newest first."""
    examples = [
        linear.TrainingExample(features[row], header.type, header.scope, _recency_weight(age))
        for age, (row, header) in enumerate(headers.items())
    ]
    path = folder / f"model_{convention}_{base}_{len(examples)}_{commits}.sqlite"
    # Several are kept, because worktrees and branches take turns.
    for old in sorted(folder.glob("model_*.sqlite"), key=lambda model: model.stat().st_mtime)[: 1 - _MAX_STORED_MODELS]:
        old.unlink(missing_ok=True)
    linear.fit(examples, path)
    return path


def _recency_weight(age: int) -> float:
    return _BASE_WEIGHT + _RECENCY_WEIGHT * math.pow(0.5, age / _HALF_LIFE)


def _metadata(model: Path) -> _ModelMetadata:
    base, labels, commits = model.stem.split("_")[-3:]
    return _ModelMetadata(base, int(labels), int(commits))


def label_of(style: Style, subject: str) -> Header | None:
    header = style.parse(subject) if style.follows(subject) else None
    return header if header and header.type and (not style.types or header.type in style.types) else None


def with_labels(context: Context, change: Change, excerpt: Change, author: str, model: Path | None) -> Context:
    """Adds the types and scopes that the style allows and the change supports: the model's, then the rules'."""
    style = context.style
    convention = CONVENTIONS[style.convention]
    shown = evidence(tuple(file for file in excerpt if not file.by_tool), *(file.path for file in change))
    neighbours = [header for precedent in context.same_files if (header := label_of(style, precedent.message))]
    area = PurePosixPath(main_file(change).path).stem
    by_rule = convention.default_type(intent_of(change), area)
    mentioned = [scope for scope in style.scopes if set(words(scope)) <= set(words(main_file(change).path))]
    if model:
        (prediction,) = linear.predict(model, [features(change, author, excerpt)])
        # A model fitted on few commits has not seen every type, and for these the paths are enough.
        if (
            by_rule in _TYPES_KNOWN_BY_PATH
            and by_rule not in prediction.types
            and _metadata(model).labels < _FEW_LABELS
        ):
            prediction = replace(prediction, types=[by_rule, *prediction.types])
        if prediction.types[0] == "docs" and only_new_code(excerpt):
            prediction = replace(prediction, types=[by_rule, *prediction.types[1:]])
    else:
        components = [header.type for header in neighbours] if convention.TYPE_IS_AREA else []
        prediction = linear.Prediction(components, [*(header.scope for header in neighbours), *mentioned])
    types = [*prediction.types, by_rule, *style.types]
    if style.types:
        types = list(filter(None, map(style.listed_type, types)))
    if style.type_synonyms:
        shown += "\n".join(["", *style.types]).lower()  # `:white_check_mark: test` names nothing in the change
    scopes = [
        scope for scope in (*prediction.scopes, "", *mentioned, area, *style.scopes) if allows_scope(style, scope)
    ]

    def grounded(labels: list[str]) -> tuple[str, ...]:
        found = (label for label in dict.fromkeys(labels) if not ungrounded(label.strip(":"), shown))
        return tuple(found)[:_MAX_PREDICTIONS]

    return replace(context, types=grounded(types) or (by_rule,), scopes=grounded(scopes) or tuple(scopes[:1]))
