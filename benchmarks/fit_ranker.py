"""Fits the draft's ranker on repositories that the replay benchmark leaves out, and scores it on the tuning windows.

COMMITWRIGHT_MIRRORS=... stages/python benchmarks.fit_ranker
"""

import json
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from commitwright.changes.diff import parse
from commitwright.engine import draft
from commitwright.engine.draft import ranker, trees
from commitwright.engine.draft.analysis import ChangeAnalysis
from commitwright.engine.draft.files import plain_fact
from commitwright.engine.draft.salience import Salience, tokens
from commitwright.engine.draft.trees import Features, Forest
from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.git_reader import read_git
from commitwright.evaluation.corpora.spec import Filters, Source
from commitwright.evaluation.metrics.rouge import rouge_l
from commitwright.git.sources import locate, name_of, pin
from commitwright.history.index import query_each, without_history
from flows.project.params import load
from flows.project.run import cache_folder, command, mirror_folder

TrainingExample = tuple[ChangeAnalysis, str]
"""A replayed change, and the subject that its author wrote."""

_COMMITS_PER_REPOSITORY = 400
_NEGATIVE_SAMPLE_RATE = 0.25
"""Most words are not in the subject. Only this share of them is sampled, and the bias is corrected afterwards."""
_WITHOUT_HISTORY_EVERY = 4
"""One change in so many is also learned without its history, as a new repository would see it."""
_SHARED_SETTINGS = {
    "max_depth": 6,
    "max_leaf_nodes": 20,
    "early_stopping": False,
    "l2_regularization": 5,
    "random_state": 0,
}
_LEAF_DIGITS, _THRESHOLD_DIGITS = 4, 6


def training_examples(source: Source, newest: int, skip: int = 0) -> Iterator[TrainingExample]:
    url, folders = source.git or "", (cache_folder() / "clones", mirror_folder())
    tip, repo = pin(url, source.rev, *folders), locate(url, *folders)
    commit_filter = CommitFilter(Filters(format=None, drop_bots=True, drop_routine=True, newest=newest))
    commits = list(read_git(repo, tip, url, commit_filter))[skip:][::-1]
    contexts = query_each(repo, [(commit.sha, commit.diff) for commit in commits], {})
    for commit, context in zip(commits, contexts, strict=True):
        yield ChangeAnalysis(parse(commit.diff), context), context.style.subject_of(commit.message)


def fit(training: Sequence[TrainingExample], output: Path = trees.WEIGHTS) -> None:
    fresh = [
        (ChangeAnalysis(analysis.change, without_history(analysis.change, {})), subject)
        for analysis, subject in training[::_WITHOUT_HISTORY_EVERY]
    ]
    training = [(analysis, subject) for analysis, subject in (*training, *fresh) if not plain_fact(analysis)]
    words = _fit_words(training)
    trees.save({"words": words, "subjects": _fit_subjects(training, words)}, output)


def _fit_words(training: Sequence[TrainingExample]) -> Forest:
    """Learns the log-odds that a word is in the real subject."""
    rows, labels, rng = [], [], random.Random(0)
    for analysis, subject in training:
        salience, real = Salience(analysis, None), set(tokens(subject))
        proposed = {token for proposal in ranker.proposals(analysis, salience) for token in tokens(proposal.subject)}
        for token in sorted(proposed.union(salience.vocabulary)):
            if token in real or rng.random() < _NEGATIVE_SAMPLE_RATE:
                rows.append(salience.features(token))
                labels.append(token in real)
    model = HistGradientBoostingClassifier(max_iter=140, learning_rate=0.1, min_samples_leaf=80, **_SHARED_SETTINGS)
    forest = _fit_forest(model, rows, labels)
    forest.trees[0] = round(forest.trees[0] + math.log(_NEGATIVE_SAMPLE_RATE), _LEAF_DIGITS)
    return forest


def _fit_subjects(training: Sequence[TrainingExample], words: Forest) -> Forest:
    """Learns how far a proposal's ROUGE-L is from its `expected_f1`."""
    rows, targets = [], []
    for analysis, subject in training:
        salience, residuals = Salience(analysis, words), []
        for proposal in ranker.proposals(analysis, salience):
            rows.append(ranker.features(proposal, salience))
            residuals.append(rouge_l(proposal.subject, subject) - rows[-1]["expected_f1"])
        # Only the order within one commit matters, so the commit's mean is subtracted.
        commit_mean = mean(residuals)
        targets += [residual - commit_mean for residual in residuals]
    model = HistGradientBoostingRegressor(max_iter=60, learning_rate=0.08, min_samples_leaf=40, **_SHARED_SETTINGS)
    return _fit_forest(model, rows, targets)


def _fit_forest(model: Any, rows: Sequence[Features], targets: Sequence[float]) -> Forest:
    """The first tree is the baseline. It reads private attributes, as scikit-learn has no public API for the trees."""
    names = list(rows[0])
    model.fit(np.array([[row[name] for name in names] for row in rows], dtype=float), targets)

    def tree(nodes: Any, index: int) -> Any:
        node = nodes[index]
        if node["is_leaf"]:
            return round(float(node["value"]), _LEAF_DIGITS)
        split = [int(node["feature_idx"]), round(float(node["num_threshold"]), _THRESHOLD_DIGITS)]
        return [*split, tree(nodes, node["left"]), tree(nodes, node["right"])]

    baseline = round(model._baseline_prediction.item(), _LEAF_DIGITS)
    return Forest(names, [baseline, *(tree(step[0].nodes, 0) for step in model._predictors)])


def scores(windows: Mapping[str, Sequence[TrainingExample]]) -> dict[str, float]:
    return {
        name: round(100 * mean(rouge_l(draft.subjects(analysis)[0], subject) for analysis, subject in window), 1)
        for name, window in windows.items()
    }


def main() -> None:
    corpora = load().corpora
    benchmark = corpora["replay"]
    outside = [source for source in corpora["angular"].sources if source.git not in {s.git for s in benchmark.sources}]
    fit([example for source in outside for example in training_examples(source, _COMMITS_PER_REPOSITORY)])
    windows = {}
    for source in benchmark.sources:
        test = source.test or int(benchmark.split.test)
        windows[name_of(source.git or "")] = list(training_examples(source, test + int(benchmark.split.valid), test))
    print("Subject ROUGE-L on the tuning windows:", json.dumps(scores(windows), indent=2))


if __name__ == "__main__":
    command(main)
