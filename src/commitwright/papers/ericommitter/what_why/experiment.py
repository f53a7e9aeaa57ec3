"""Trains the what/why model, and scores it beside always-yes and a linear model."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from sklearn.pipeline import make_pipeline

from commitwright.errors import CommitwrightError
from commitwright.models.hub import revision_of
from commitwright.papers.ericommitter.what_why import network
from commitwright.papers.ericommitter.what_why.labels import FILES, QUESTIONS, Labelled, read_labels
from commitwright.store import fingerprint

Answers = dict[str, dict[str, list[bool]]]
"""By model, then question."""

_YES_THRESHOLD = 0.5
_TRAINING_VERSION = 3  # raise it when the training code changes, so that no run resumes from an older state


def train_and_score(labels: Path, encoder_name: str, epochs: int, work: Path, checkpoint: Path) -> dict[str, Any]:
    train, valid, test, everything = (read_labels(labels / name) for name in FILES)
    _require_both_answers(train, str(labels / FILES[0]))
    folds = []
    for left_out in sorted({row.project for row in everything}):
        if train_rows := [row for row in everything if row.project != left_out]:
            _require_both_answers(train_rows, f"{labels / FILES[-1]}, without the project '{left_out}',")
            folds.append((train_rows, _unseen(train_rows, [row for row in everything if row.project == left_out])))
    encoder = network.FrozenEncoder(encoder_name)

    def fit(rows: Sequence[Labelled]) -> network.BiLstm:
        key = fingerprint(revision_of(encoder_name), epochs, rows, _TRAINING_VERSION)[:16]
        return network.fit(encoder, rows, epochs, work / f"{key}.pt")

    def scores(splits: Sequence[tuple[Sequence[Labelled], Sequence[Labelled]]]) -> dict[str, Any]:
        answers = [
            _answers(train_rows, test_rows, fit(train_rows), encoder.cached_states)
            for train_rows, test_rows in splits
            if test_rows
        ]
        return _scores([row for _, test_rows in splits for row in test_rows], answers) if answers else {}

    network.save(fit(train), encoder, checkpoint)
    return {
        "valid": scores([(train, _unseen(train, valid))]),
        "test": scores([(train, test)]),
        "test_without_repeats": scores([(train, _unseen(train, test))]),
        "one_project_out": scores(folds),
    }


def is_yes(question: str, probabilities: Sequence[float]) -> bool:
    return sum(probabilities[label] for label in QUESTIONS[question]) > _YES_THRESHOLD


def _require_both_answers(rows: Sequence[Labelled], where: str) -> None:
    for question, yes in QUESTIONS.items():
        if len({row.label in yes for row in rows}) == 1:
            raise CommitwrightError(f"{where} answers '{question}' alike for every message, so nothing can be learned")


def _unseen(train_rows: Sequence[Labelled], test_rows: Sequence[Labelled]) -> list[Labelled]:
    seen = {row.text for row in train_rows}
    return [row for row in test_rows if row.text not in seen]


def _answers(
    train_rows: Sequence[Labelled], test_rows: Sequence[Labelled], fitted: network.BiLstm, states: Callable[[str], Any]
) -> Answers:
    probabilities = [fitted.probabilities(states(row.text)) for row in test_rows]
    linear = {}
    for question, yes in QUESTIONS.items():
        ngrams = CountVectorizer(ngram_range=(1, 2))  # unlike TF-IDF, counts keep the length, which is a sign of a why
        model = make_pipeline(ngrams, LogisticRegression(class_weight="balanced", max_iter=1000))
        model.fit([row.text for row in train_rows], [row.label in yes for row in train_rows])
        linear[question] = model.predict([row.text for row in test_rows]).tolist()
    return {
        "always_yes": dict.fromkeys(QUESTIONS, [True] * len(test_rows)),
        "linear": linear,
        "bi_lstm": {question: [is_yes(question, row) for row in probabilities] for question in QUESTIONS},
    }


def _scores(test_rows: Sequence[Labelled], answers: Sequence[Answers]) -> dict[str, Any]:
    found: dict[str, Any] = {"n": len(test_rows)}
    for model in answers[0]:
        for question, yes in QUESTIONS.items():
            pair = (
                [row.label in yes for row in test_rows],
                [answer for part in answers for answer in part[model][question]],
            )
            found.setdefault(model, {})[question] = {
                name: round(float(f1_score(*pair, average=average, zero_division=0)), 4)
                for name, average in (("f1", "binary"), ("macro_f1", "macro"))
            }
    return found
