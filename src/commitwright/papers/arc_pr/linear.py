"""Linear support vector machines for type and scope. Fitting needs scikit-learn; predicting needs only SQLite."""

import json
import math
import os
import sqlite3
import warnings
from array import array
from collections import Counter
from collections.abc import Container, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.history.features import Features

_BLOCK_WEIGHTS = {"w": 1.0, "p": 0.8, "s": 1.0, "a": 0.4}
_MAX_LABELS = 40
_INTERCEPT = ""  # stored as a feature without a name
_SVM_OPTIONS = {"C": 0.3, "dual": True, "tol": 0.05, "max_iter": 100, "random_state": 0}


@dataclass(frozen=True)
class TrainingExample:
    features: Features
    type: str
    scope: str
    weight: float = 1.0


@dataclass(frozen=True)
class Prediction:
    """Labels, most likely first. The empty scope stands for 'no scope'."""

    types: list[str]
    scopes: list[str]


def fit(examples: Sequence[TrainingExample], path: Path) -> None:
    import numpy as np
    from sklearn.feature_extraction import DictVectorizer

    frequency = Counter(name for example in examples for name in example.features)
    vocabulary = {name for name, count in frequency.items() if count > 1}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([_vector(example.features, vocabulary) for example in examples])
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    weights = np.array([example.weight for example in examples])
    types, for_type = _fit_labels(matrix, [example.type for example in examples], weights)
    scopes, for_scope = _fit_labels(matrix, [example.scope for example in examples], weights)
    names = [*vectorizer.feature_names_, _INTERCEPT]
    table = np.ascontiguousarray(np.vstack([for_type, for_scope]).T, dtype=np.float32)

    with disk.replacing(path, str(os.getpid())) as partial, closing(sqlite3.connect(partial)) as db, db:
        db.execute("CREATE TABLE labels (names TEXT)")
        db.execute("CREATE TABLE weights (name TEXT PRIMARY KEY, weights BLOB) WITHOUT ROWID")
        db.execute("INSERT INTO labels VALUES (?)", (json.dumps([types, scopes]),))
        rows = ((name, row.tobytes()) for name, row in zip(names, table, strict=True))
        db.executemany("INSERT INTO weights VALUES (?, ?)", rows)


def predict(path: Path, changes: Sequence[Features]) -> list[Prediction]:
    """Raises `sqlite3.DatabaseError` or `json.JSONDecodeError` if the file is damaged."""
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as db:
        types, scopes = _read_labels(db)
        predictions = []
        for features in changes:
            rows = _read_weights(db, [*features, _INTERCEPT], len(types) + len(scopes))
            vector = {**_vector(features, rows), _INTERCEPT: 1.0}
            values = [vector[name] for name in rows]
            columns = zip(*(array("f", weights) for weights in rows.values()), strict=True)
            margins = [sum(map(float.__mul__, values, column)) for column in columns]
            predictions.append(
                Prediction(_ranked(types, margins[: len(types)]), _ranked(scopes, margins[len(types) :]))
            )
    return predictions


def _read_labels(db: sqlite3.Connection) -> tuple[list[str], list[str]]:
    row = db.execute("SELECT names FROM labels WHERE typeof(names) = 'text'").fetchone()
    if row is None:
        raise sqlite3.DatabaseError("the model has no labels")
    types, scopes = json.loads(row[0])
    return types, scopes


def _read_weights(db: sqlite3.Connection, names: list[str], labels: int) -> dict[str, bytes]:
    """For each name that the model knows, one packed float for each label."""
    query = "SELECT name, weights FROM weights WHERE name IN (SELECT value FROM json_each(?))"
    rows = dict(db.execute(query, (json.dumps(names),)))
    size = labels * array("f").itemsize
    if _INTERCEPT not in rows or not all(isinstance(row, bytes) and len(row) == size for row in rows.values()):
        raise sqlite3.DatabaseError("the model's weights are incomplete")
    return rows


def _ranked(labels: list[str], margins: list[float]) -> list[str]:
    return [label for _, label in sorted(zip(margins, labels, strict=True), reverse=True)]


def _vector(features: Features, vocabulary: Container[str]) -> dict[str, float]:
    """Each block is scaled by itself, so that a long diff does not drown its paths."""
    # Sorted, because their order differs between processes, and with it the rounding of the sums.
    raw = {name: 1 + math.log(count) for name, count in sorted(features.items()) if name in vocabulary}
    squares = dict.fromkeys(_BLOCK_WEIGHTS, 0.0)
    for name, value in raw.items():
        squares[name[0]] += value * value
    scale = {block: _BLOCK_WEIGHTS[block] / math.sqrt(total or 1) for block, total in squares.items()}
    return {name: value * scale[name[0]] for name, value in raw.items()}


def _fit_labels(matrix: Any, labels: list[str], weights: Any) -> tuple[list[str], Any]:
    """The commonest labels, and for each a row of weights that ends in its intercept."""
    import numpy as np
    from sklearn.svm import LinearSVC

    mass: Counter[str] = Counter()
    for label, weight in zip(labels, weights, strict=True):
        mass[label] += weight
    common = [label for label, _ in mass.most_common(_MAX_LABELS)]
    if len(common) == 1 or not matrix.shape[1]:
        return common[:1], np.zeros((1, matrix.shape[1] + 1))
    rows = np.flatnonzero(np.isin(labels, common))
    with warnings.catch_warnings(action="ignore"):  # many labels on few commits, and slow convergence, are expected
        svm = LinearSVC(**_SVM_OPTIONS)
        svm.fit(matrix[rows], np.array(labels)[rows], sample_weight=weights[rows])
    table = np.hstack([svm.coef_, svm.intercept_[:, None]])
    return svm.classes_.tolist(), np.vstack([-table, table]) if len(common) == 2 else table
