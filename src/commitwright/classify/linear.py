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
from commitwright.classify.features import Features

_BLOCK_WEIGHTS = {"w": 1.0, "p": 0.8, "s": 1.0, "a": 0.4}
_MAX_LABELS = 40


@dataclass(frozen=True)
class Sample:
    features: Features
    type: str
    scope: str
    weight: float = 1.0


@dataclass(frozen=True)
class Guess:
    """Labels, most likely first. The empty scope stands for 'no scope'."""

    types: list[str]
    scopes: list[str]


def fit(samples: Sequence[Sample], path: Path) -> None:
    import numpy as np
    from sklearn.feature_extraction import DictVectorizer

    frequency = Counter(name for sample in samples for name in sample.features)
    known = {name for name, count in frequency.items() if count > 1}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([_vector(sample.features, known) for sample in samples])
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    weights = np.array([sample.weight for sample in samples])
    types, for_type = _fit_labels(matrix, [sample.type for sample in samples], weights)
    scopes, for_scope = _fit_labels(matrix, [sample.scope for sample in samples], weights)
    names = [*vectorizer.feature_names_, ""]  # the nameless feature is the intercept
    table = np.ascontiguousarray(np.vstack([for_type, for_scope]).T, dtype=np.float32)

    with disk.replacing(path, str(os.getpid())) as partial, closing(sqlite3.connect(partial)) as db, db:
        db.execute("CREATE TABLE labels (names TEXT)")
        db.execute("CREATE TABLE weights (name TEXT PRIMARY KEY, weights BLOB) WITHOUT ROWID")
        db.execute("INSERT INTO labels VALUES (?)", (json.dumps([types, scopes]),))
        rows = ((name, row.tobytes()) for name, row in zip(names, table, strict=True))
        db.executemany("INSERT INTO weights VALUES (?, ?)", rows)


def predict(path: Path, changes: Sequence[Features]) -> list[Guess]:
    with closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as db:
        types, scopes = json.loads(db.execute("SELECT names FROM labels").fetchone()[0])
        query = "SELECT name, weights FROM weights WHERE name IN (SELECT value FROM json_each(?))"
        guesses = []
        for features in changes:
            rows = dict(db.execute(query, (json.dumps([*features, ""]),)))
            vector = {**_vector(features, rows), "": 1.0}
            values = [vector[name] for name in rows]
            columns = zip(*(array("f", weights) for weights in rows.values()), strict=True)
            margins = [sum(map(float.__mul__, values, column)) for column in columns]
            guesses.append(Guess(_ranked(types, margins[: len(types)]), _ranked(scopes, margins[len(types) :])))
    return guesses


def _ranked(labels: list[str], margins: list[float]) -> list[str]:
    return [label for _, label in sorted(zip(margins, labels, strict=True), reverse=True)]


def _vector(features: Features, known: Container[str]) -> dict[str, float]:
    """Each block is scaled by itself, so that a long diff does not drown its paths."""
    raw = {name: 1 + math.log(count) for name, count in features.items() if name in known}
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
        machine = LinearSVC(C=0.3, dual=True, tol=0.05, max_iter=100, random_state=0)
        machine.fit(matrix[rows], np.array(labels)[rows], sample_weight=weights[rows])
    table = np.hstack([machine.coef_, machine.intercept_[:, None]])
    return machine.classes_.tolist(), np.vstack([-table, table]) if len(common) == 2 else table
