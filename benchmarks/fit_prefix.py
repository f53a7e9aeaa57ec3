"""Fits the weights that predict a prefix, and scores them on the tuning windows. See docs/prefix.md.

    COMMITWRIGHT_MIRRORS=... stages/python benchmarks.fit_prefix

No repository that is scored is fitted on, and the newest commits, which are the test commits, are not scored.
"""

import json
import math
import random
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import torch
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from commitwright.changes.diff import Change, parse
from commitwright.changes.intent import intent_of
from commitwright.conventions import CONVENTIONS, angular
from commitwright.conventions.header import Header
from commitwright.conventions.routine import is_routine
from commitwright.conventions.style import Style, detect
from commitwright.evaluation.corpora.spec import Source
from commitwright.git.history import WINDOW, entries, patches
from commitwright.git.sources import locate, name_of, pin
from commitwright.history.context import Context
from commitwright.history.features import Features, excerpt_of, features
from commitwright.history.prefix import examples_in, label_of, with_labels
from commitwright.history.prefix.kinds import type_candidates
from commitwright.history.prefix.scopes import scope_candidates
from commitwright.history.prefix.traits import Traits, traits_of
from commitwright.history.prefix.votes import Example, resemblances
from commitwright.history.prefix.weights import BIAS, WEIGHTS, Evidence, shipped, vector
from commitwright.history.subjects import human_subjects
from flows.project.params import load
from flows.project.run import cache_folder, command, mirror_folder

Question = tuple[dict[str, Evidence], str]
"""Candidates, and the right one."""

_VOCABULARY, _MIN_SHAPE_SPREAD, _REGULARISATION = 1200, 8, 0.1
_QUESTIONS_PER_REPOSITORY = 450
_SHORT_HISTORY_SHARE, _SHORT_HISTORIES = 0.15, (1, 3, 8, 20, 50)
_HIDDEN_UNITS, _STEPS, _LEARNING_RATE, _WEIGHT_DECAY = 10, 300, 0.03, 2e-3
_AS_COMPONENTS_EVERY = 2
_DIGITS = 3
_COMMITS_READ, _MAX_PATCH_BYTES = 1500, 1 << 20
_TEST_COMMITS, _TUNING_COMMITS = 100, 100


@dataclass
class Commit:
    subject: str
    author: str
    change: Change

    @cached_property
    def excerpt(self) -> Change:
        return excerpt_of(self.change)

    @cached_property
    def features(self) -> Features:
        return features(self.change, "", self.excerpt)

    @cached_property
    def routine(self) -> bool:
        return is_routine(self.subject)

    @cached_property
    def traits(self) -> Traits:
        return traits_of(self.change, self.excerpt, self.author, self.subject)


History = list[Commit]
"""Newest first."""


def read(source: Source) -> History:
    url, folders = source.git or "", (cache_folder() / "clones", mirror_folder())
    tip, repo = pin(url, source.rev, *folders), locate(url, *folders)
    described = {entry.id: entry for entry in entries(repo, f"-{_COMMITS_READ}", tip)}
    subjects = human_subjects(described.values())
    return [
        Commit(subjects[sha], described[sha].author, change)
        for sha, patch in patches(repo, list(subjects), max_bytes=_MAX_PATCH_BYTES)
        if subjects[sha] and (change := parse(patch or ""))
    ]


def fit_usual(histories: Sequence[History]) -> dict[str, Any]:
    """A logistic regression from a change to its Angular type, over the features that many repositories share."""
    labelled = [
        (commit.features, header.type, number)
        for number, history in enumerate(histories)
        for commit in history
        if not commit.routine and (header := angular.parse(commit.subject)) and header.type in angular.TYPES
    ]
    spread: Counter[str] = Counter()
    for (name, _), count in Counter((name, number) for found, _, number in labelled for name in found).items():
        spread[name] += math.log1p(count)  # type: ignore[assignment]
    words = [name for name, _ in spread.most_common() if name.startswith(("w", "p~"))][:_VOCABULARY]
    vocabulary = {*words, *(name for name in spread if name[0] == "s" and spread[name] > _MIN_SHAPE_SPREAD)}
    vectorizer = DictVectorizer()
    matrix = vectorizer.fit_transform([vector(found, vocabulary) for found, _, _ in labelled])
    model = LogisticRegression(C=_REGULARISATION, max_iter=300).fit(matrix, [kind for _, kind, _ in labelled])
    rows = zip([*vectorizer.feature_names_, BIAS], [*model.coef_.T, model.intercept_], strict=True)
    return {"types": model.classes_.tolist(), "rows": {name: " ".join(f"{x:.2f}" for x in row) for name, row in rows}}


def fit_ranker(questions: Sequence[Question]) -> dict[str, Any]:
    """Maximises the probability of the right candidate."""
    questions = [(candidates, right) for candidates, right in questions if right in candidates]
    inputs = list(next(iter(questions[0][0].values())))
    rows = [[*(evidence[key] for key in inputs), 1] for found, _ in questions for evidence in found.values()]
    table = torch.tensor(np.array(rows, dtype=np.float32))
    question = torch.tensor([number for number, (found, _) in enumerate(questions) for _ in found])
    is_right = torch.tensor([name == right for found, right in questions for name in found])
    torch.manual_seed(0)
    hidden = (torch.randn(_HIDDEN_UNITS, table.shape[1]) / table.shape[1] ** 0.5).requires_grad_()
    output = torch.zeros(_HIDDEN_UNITS + table.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([hidden, output], _LEARNING_RATE, weight_decay=_WEIGHT_DECAY)
    for _ in range(_STEPS):
        scores = torch.tanh(table @ hidden.T) @ output[:_HIDDEN_UNITS] + table @ output[_HIDDEN_UNITS:]
        totals = torch.zeros(len(questions)).index_add(0, question, scores.exp())
        optimiser.zero_grad()
        (totals.log() - scores[is_right]).mean().backward()
        optimiser.step()
    layers = {"hidden": hidden, "output": output}
    return {"inputs": inputs} | {
        name: layer.detach().double().round(decimals=_DIGITS).tolist() for name, layer in layers.items()
    }


def replayed(history: History, position: int, length: int = WINDOW) -> tuple[Style, list[Example], Header | None]:
    """The style and the examples that a commit had before it, and its real prefix."""
    commit, past = history[position], history[position + 1 : position + 1 + length]
    style = detect([earlier.subject for earlier in past if not earlier.routine])
    paths = {file.old_path for file in commit.excerpt}
    same_files = {row for row, earlier in enumerate(past) if any(file.path in paths for file in earlier.excerpt)}
    subjects = {row: earlier.subject for row, earlier in enumerate(past)}
    examples = examples_in(style, subjects, same_files, lambda rows: {row: past[row].traits for row in rows})
    return style, examples, label_of(style, commit.subject)


def _samples(histories: Sequence[History]) -> Iterator[tuple[Commit, Style, list[Example], Header]]:
    """Some are shown only a short history, as in a young repository."""
    rng = random.Random(0)
    for history in histories:
        usable = [index for index, commit in enumerate(history) if not commit.routine and angular.parse(commit.subject)]
        for position in rng.sample(usable, min(len(usable), _QUESTIONS_PER_REPOSITORY)):
            length = rng.choice(_SHORT_HISTORIES) if rng.random() < _SHORT_HISTORY_SHARE else WINDOW
            style, examples, real = replayed(history, position, length)
            if real and examples and style.convention == "angular":
                yield history[position], style, examples, real


def fit(histories: Sequence[History]) -> None:
    """Replaces the shipped weights, on disk and in this process."""
    weights = shipped()
    # A repository's traits come from a regression on the others, or the rankers would learn to trust it too much.
    for half in (0, 1):
        weights["usual"] = fit_usual(histories[1 - half :: 2])
        for commit in (commit for history in histories[half::2] for commit in history):
            commit.traits = traits_of(commit.change, commit.excerpt, commit.author, commit.subject)
    weights["usual"] = fit_usual(histories)

    samples = list(_samples(histories))
    votes = [resemblances(commit.traits, examples) for commit, _, examples, _ in samples]
    for_type = [
        (type_candidates(style, commit.traits, intent_of(commit.change), examples, found), real.type)
        for (commit, style, examples, real), found in zip(samples, votes, strict=True)
    ]
    weights["type"] = fit_ranker(for_type)
    for_scope = [
        (scope_candidates(commit.excerpt, examples, found, real.type), real.scope)
        for (commit, _, examples, real), found in zip(samples, votes, strict=True)
    ]
    # A history in which everything has a scope and nothing a type stands in for one of components.
    for commit, _, examples, real in samples[::_AS_COMPONENTS_EVERY]:
        if real.scope and (scoped := [example._replace(type="") for example in examples if example.scope]):
            candidates = scope_candidates(commit.excerpt, scoped, resemblances(commit.traits, scoped), "")
            for_scope.append(({name: found for name, found in candidates.items() if name}, real.scope))
    weights["scope"] = fit_ranker(for_scope)
    WEIGHTS.write_text(json.dumps(weights, indent=0) + "\n")


def score(history: History, positions: Sequence[int]) -> dict[str, float]:
    """The shares that are right, among the commits that have a prefix."""
    marks = []
    for position in positions:
        commit = history[position]
        style, examples, real = replayed(history, position)
        if real and CONVENTIONS[style.convention].HAS_PREFIX:
            traits = traits_of(commit.change, commit.excerpt, commit.author)
            found = with_labels(Context(style), commit.change, commit.excerpt, traits, examples)
            kind, scope = found.types[0] == real.type, found.scopes[0] == real.scope
            marks.append((kind, scope, kind and scope))
    shares = np.mean(marks, 0).round(2).tolist() if marks else []
    return {"n": len(marks), **dict(zip(("type", "scope", "prefix"), shares, strict=False))}


def main() -> None:
    corpora = load().corpora
    benchmark = corpora["replay"].sources
    fit([read(source) for source in corpora["angular"].sources if source.git not in {s.git for s in benchmark}])
    for source in benchmark:
        history = read(source)
        eligible = [position for position, commit in enumerate(history) if not commit.routine]
        print(name_of(source.git or ""), score(history, eligible[_TEST_COMMITS:][:_TUNING_COMMITS]), flush=True)


if __name__ == "__main__":
    command(main)
