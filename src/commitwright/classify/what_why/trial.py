"""Trains the what/why model, and scores it beside always-yes and a linear model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from commitwright.classify.what_why import network
from commitwright.classify.what_why.labels import FILES, QUESTIONS, Labelled, read_labels
from commitwright.errors import CommitwrightError
from commitwright.hub import revision_of
from commitwright.store import fingerprint

Answers = dict[str, dict[str, list[bool]]]
"""By model, then question."""

_RECIPE = 2  # raise it with any change to how training works, so that no run resumes from the old way


def train_and_score(labels: Path, encoder: str, epochs: int, work: Path, checkpoint: Path) -> dict[str, Any]:
    train, valid, test, everything = (read_labels(labels / name) for name in FILES)
    _need_both_answers(train, str(labels / FILES[0]))
    folds = []
    for out in sorted({row.project for row in everything}):
        if known := [row for row in everything if row.project != out]:
            _need_both_answers(known, f"{labels / FILES[-1]}, without the project '{out}',")
            folds.append((known, _unseen(known, [row for row in everything if row.project == out])))
    reader = network.Reader(encoder)

    def fit(rows: Sequence[Labelled]) -> network.BiLstm:
        key = fingerprint(revision_of(encoder), epochs, rows, _RECIPE)[:16]
        return network.fit(reader, rows, epochs, work / f"{key}.pt")

    def scores(trials: Sequence[tuple[Sequence[Labelled], Sequence[Labelled]]]) -> dict[str, Any]:
        answers = [_answers(known, asked, fit(known), reader.known) for known, asked in trials if asked]
        return _scores([row for _, asked in trials for row in asked], answers) if answers else {}

    network.save(fit(train), reader, checkpoint)
    return {
        "valid": scores([(train, _unseen(train, valid))]),
        "test": scores([(train, test)]),
        "test_without_repeats": scores([(train, _unseen(train, test))]),
        "one_project_out": scores(folds),
    }


def says(question: str, chances: Sequence[float]) -> bool:
    return sum(chances[label] for label in QUESTIONS[question]) > 0.5


def _need_both_answers(rows: Sequence[Labelled], where: str) -> None:
    for question, yes in QUESTIONS.items():
        if len({row.label in yes for row in rows}) == 1:
            raise CommitwrightError(f"{where} answers '{question}' alike for every message, so nothing can be learned")


def _unseen(known: Sequence[Labelled], asked: Sequence[Labelled]) -> list[Labelled]:
    seen = {row.text for row in known}
    return [row for row in asked if row.text not in seen]


def _answers(
    known: Sequence[Labelled], asked: Sequence[Labelled], fitted: network.BiLstm, states: Callable[[str], Any]
) -> Answers:
    chances = [fitted.chances(states(row.text)) for row in asked]
    linear = {}
    for question, yes in QUESTIONS.items():
        ngrams = CountVectorizer(ngram_range=(1, 2))  # unlike TF-IDF, counts keep the length, which tells of a why
        model = make_pipeline(ngrams, LogisticRegression(class_weight="balanced", max_iter=1000))
        model.fit([row.text for row in known], [row.label in yes for row in known])
        linear[question] = model.predict([row.text for row in asked]).tolist()
    return {
        "always_yes": dict.fromkeys(QUESTIONS, [True] * len(asked)),
        "linear": linear,
        "bi_lstm": {question: [says(question, row) for row in chances] for question in QUESTIONS},
    }


def _scores(asked: Sequence[Labelled], answers: Sequence[Answers]) -> dict[str, Any]:
    found: dict[str, Any] = {"n": len(asked)}
    for model in answers[0]:
        for question, yes in QUESTIONS.items():
            pair = [row.label in yes for row in asked], [said for part in answers for said in part[model][question]]
            found.setdefault(model, {})[question] = {
                name: round(float(f1_score(*pair, average=average, zero_division=0)), 4)
                for name, average in (("f1", "binary"), ("macro_f1", "macro"))
            }
    return found
