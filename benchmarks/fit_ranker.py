"""Fits the draft's ranker on repositories that the replay benchmark leaves out, and scores it on the tuning windows.

COMMITWRIGHT_MIRRORS=... stages/python benchmarks.fit_ranker
"""

import json
import math
import random
from collections.abc import Iterator, Mapping, Sequence
from statistics import mean
from typing import Any

import numpy as np
from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

from commitwright.changes.diff import parse
from commitwright.corpora.commit import Sieve
from commitwright.corpora.git_reader import read_git
from commitwright.corpora.spec import Filters, Source
from commitwright.evaluate.rouge import rouge_l
from commitwright.git.sources import locate, name_of, pin
from commitwright.history.recall import recall_each, without_history
from commitwright.systems import draft
from commitwright.systems.draft import ranker, trees
from commitwright.systems.draft.files import plain_fact
from commitwright.systems.draft.salience import Salience, tokens
from commitwright.systems.draft.view import View
from stages.params import load
from stages.run import cache_folder, command, mirror_folder

Lesson = tuple[View, str]
"""A replayed change, and the subject that its author wrote."""

_COMMITS_A_REPOSITORY = 400
_SHARE_OF_MISSES = 0.25
"""Most words are in no subject, so only this share of those is learned from, and the odds are then corrected."""
_NO_TREES: list[Any] = []


def lessons(source: Source, newest: int, skip: int = 0) -> Iterator[Lesson]:
    url, folders = source.git or "", (cache_folder() / "clones", mirror_folder())
    tip, repo = pin(url, source.rev, *folders), locate(url, *folders)
    sieve = Sieve(Filters(format=None, drop_bots=True, drop_routine=True, newest=newest))
    commits = list(read_git(repo, tip, url, sieve))[skip:][::-1]
    contexts = recall_each(repo, [(commit.sha, commit.diff) for commit in commits], {})
    for commit, context in zip(commits, contexts, strict=True):
        yield View(parse(commit.diff), context), context.style.subject_of(commit.message)


def fit(training: Sequence[Lesson]) -> None:
    # Some changes are also seen as a new repository would see them.
    fresh = [(View(view.change, without_history(view.change, {})), subject) for view, subject in training[::4]]
    training = [(view, subject) for view, subject in (*training, *fresh) if not plain_fact(view)]
    rows, labels, chance = [], [], random.Random(0)
    for view, subject in training:
        salience, real = Salience(view, _NO_TREES), set(tokens(subject))
        proposed = {token for proposal in ranker.proposals(view, salience) for token in tokens(proposal.subject)}
        for token in sorted(proposed.union(salience.vocabulary)):
            if token in real or chance.random() < _SHARE_OF_MISSES:
                rows.append(salience.features(token))
                labels.append(token in real)
    shape = {"max_depth": 6, "max_leaf_nodes": 20, "early_stopping": False, "l2_regularization": 5, "random_state": 0}
    model = HistGradientBoostingClassifier(max_iter=140, learning_rate=0.1, min_samples_leaf=80, **shape)
    words = _export(model.fit(np.array(rows, dtype=float), labels))
    words[0] = round(words[0] + math.log(_SHARE_OF_MISSES), 4)

    rows, gaps = [], []
    for view, subject in training:
        salience = Salience(view, words)
        found = [
            (ranker.features(item, salience), rouge_l(item.subject, subject))
            for item in ranker.proposals(view, salience)
        ]
        # Only the order within one commit matters, so what all its proposals share is taken out.
        shared = mean(score - values[0] for values, score in found)
        rows += [values for values, _ in found]
        gaps += [score - values[0] - shared for values, score in found]
    model = HistGradientBoostingRegressor(max_iter=60, learning_rate=0.08, min_samples_leaf=40, **shape)
    forests = {"words": words, "subjects": _export(model.fit(np.array(rows, dtype=float), gaps))}
    trees.WEIGHTS.write_text(json.dumps(forests, separators=(",", ":")) + "\n")
    trees.forests.cache_clear()


def _export(model: Any) -> list[Any]:
    """scikit-learn has no public view of these trees."""

    def tree(nodes: Any, index: int) -> Any:
        node = nodes[index]
        if node["is_leaf"]:
            return round(float(node["value"]), 4)
        split = [int(node["feature_idx"]), round(float(node["num_threshold"]), 6)]
        return [*split, tree(nodes, node["left"]), tree(nodes, node["right"])]

    return [round(model._baseline_prediction.item(), 4), *(tree(step[0].nodes, 0) for step in model._predictors)]


def scores(windows: Mapping[str, Sequence[Lesson]]) -> dict[str, float]:
    return {
        name: round(100 * mean(rouge_l(draft.subjects(view)[0], subject) for view, subject in window), 1)
        for name, window in windows.items()
    }


def main() -> None:
    corpora = load().corpora
    benchmark = corpora["replay"]
    outside = [source for source in corpora["angular"].sources if source.git not in {s.git for s in benchmark.sources}]
    fit([lesson for source in outside for lesson in lessons(source, _COMMITS_A_REPOSITORY)])
    windows = {}
    for source in benchmark.sources:
        test = source.test or int(benchmark.split.test)
        windows[name_of(source.git or "")] = list(lessons(source, test + int(benchmark.split.valid), test))
    print("Subject ROUGE-L on the tuning windows:", json.dumps(scores(windows), indent=2))


if __name__ == "__main__":
    command(main)
