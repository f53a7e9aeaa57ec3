"""Means, preferences, agreement between raters, and significance tests between systems."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from statistics import fmean, stdev
from typing import Any

import numpy as np
from scipy import stats
from sklearn.metrics import cohen_kappa_score

from commitwright.errors import CommitwrightError
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.ratings import Marks
from commitwright.evaluation.study.results import Agreement, Comparison, RaterPair, RatingSummary, ScoreStatistics
from commitwright.evaluation.study.verdicts import grades_of, preference_of

_MAX_SUBSETS = 200_000
_MAX_SIZE_FOR_EXACT_TEST = 13
_MIN_SIZE_FOR_SHAPIRO = 3
_DECIMALS = 4
_DECIMALS_FOR_TIES = 9
_UNDEFINED = (None, None)


def summarise(study: Study, raters: Mapping[str, Marks]) -> RatingSummary:
    scores: dict[str, dict[str, ScoreStatistics]] = {}
    comparisons = []
    for name in study.rubric.criteria:
        given = {
            system: [_scores_of(study, marks, name, system) for marks in raters.values()] for system in study.systems
        }
        given = {system: by_rater for system, by_rater in given.items() if any(by_rater)}
        scores[name] = {system: _score_statistics(by_rater) for system, by_rater in given.items()}
        means = {system: mean_of(by_rater) for system, by_rater in given.items()}
        for first, second in combinations(means, 2):
            # Rounded, so that thirds which are equal on paper tie in the ranks.
            paired = [
                round(mean - means[second][item], _DECIMALS_FOR_TIES)
                for item, mean in means[first].items()
                if item in means[second]
            ]
            comparisons += [_comparison(name, (first, second), paired)] if paired else []
    votes = [vote for marks in raters.values() for vote in _votes(study, marks)]
    preferred = {
        system: round(sum(1 / len(vote) for vote in votes if system in vote) / len(votes), _DECIMALS)
        for system in (study.systems if votes else ())
    }
    pairs = [_rater_pair(study, (a, b), raters[a], raters[b]) for a, b in combinations(raters, 2)]
    graded = study.systems if study.rubric.kind == "grade" else ()
    grades = {system: found for system in graded if (found := grades_of(study, raters.values(), system, study.items))}
    preference = preference_of(study, raters.values()) if study.rubric.kind == "preference" else None
    return RatingSummary(list(raters), scores, preferred, len(votes), pairs, comparisons, grades, preference)


def most_agreeing(everyone: RatingSummary, count: int) -> list[str]:
    """The raters whose pairs have the highest mean tau."""
    if not 2 <= count < len(everyone.raters):
        raise CommitwrightError(f"--most-agreeing picks 2 or more, and fewer than all {len(everyone.raters)} raters")
    if math.comb(len(everyone.raters), count) > _MAX_SUBSETS:
        raise CommitwrightError(
            f"there are over {_MAX_SUBSETS:,} ways to pick {count} of {len(everyone.raters)} raters"
        )
    taus = {
        pair.raters: -1 if pair.overall.kendall_tau is None else pair.overall.kendall_tau for pair in everyone.agreement
    }
    return list(
        max(combinations(everyone.raters, count), key=lambda some: sum(map(taus.__getitem__, combinations(some, 2))))
    )


def mean_of(by_rater: Iterable[Mapping[Any, int]]) -> dict[Any, float]:
    """For each key, the mean over the raters who have it."""
    gathered = defaultdict(list)
    for scores in by_rater:
        for key, score in scores.items():
            gathered[key].append(score)
    return {key: fmean(scores) for key, scores in gathered.items()}


def kendall_tau(first: Mapping[Any, float], second: Mapping[Any, float]) -> float | None:
    """Tau-b over the keys that both have."""
    ours, theirs = _shared(first, second)
    return _rounded(stats.kendalltau(ours, theirs).statistic) if len(set(ours)) > 1 and len(set(theirs)) > 1 else None


def agreement(first: Mapping[Any, int], second: Mapping[Any, int]) -> Agreement:
    ours, theirs = _shared(first, second)
    kappa = _rounded(cohen_kappa_score(ours, theirs)) if len({*ours, *theirs}) > 1 else None
    return Agreement(len(ours), kendall_tau(first, second), kappa)


def _scores_of(study: Study, marks: Marks, criterion: str, system: str) -> dict[int, int]:
    return {
        number: marks.scores[number, letter, criterion]
        for number, item in study.items.items()
        for letter, message in item.messages.items()
        if system in message.systems and (number, letter, criterion) in marks.scores
    }


def _score_statistics(by_rater: Sequence[Mapping[int, int]]) -> ScoreStatistics:
    scores = [score for given in by_rater for score in given.values()]
    means = [fmean(given.values()) for given in by_rater if given]
    deviations = [_rounded(stdev(values)) if len(values) > 1 else None for values in (scores, means)]
    return ScoreStatistics(len(scores), _rounded(fmean(scores)), *deviations)


def _votes(study: Study, marks: Marks) -> list[list[str]]:
    """For each choice, the systems that wrote the chosen message."""
    return [
        [system for letter in letters for system in study.items[number].messages[letter].systems]
        for number, letters in marks.choices.items()
    ]


def _rater_pair(study: Study, names: tuple[str, str], first: Marks, second: Marks) -> RaterPair:
    def part(marks: Marks, criterion: str) -> dict[Any, int]:
        return {key: score for key, score in marks.scores.items() if key[2] == criterion}

    criteria = {name: agreement(part(first, name), part(second, name)) for name in study.rubric.criteria}
    same = [ours == theirs for ours, theirs in zip(*_shared(first.choices, second.choices), strict=True)]
    return RaterPair(names, agreement(first.scores, second.scores), criteria, _rounded(fmean(same)) if same else None)


def _comparison(criterion: str, systems: tuple[str, str], differences: Sequence[float]) -> Comparison:
    """An item counts once, with its mean over the raters, since several ratings of one message are not independent."""
    shapiro = (
        _rounded_test(*stats.shapiro(differences))
        if len(differences) >= _MIN_SIZE_FOR_SHAPIRO and len(set(differences)) > 1
        else _UNDEFINED
    )
    wilcoxon = _wilcoxon(differences) if any(differences) else _UNDEFINED
    return Comparison(criterion, systems, len(differences), _rounded(fmean(differences)), *shapiro, *wilcoxon)


def _wilcoxon(differences: Sequence[float]) -> tuple[float, float]:
    if len(differences) > _MAX_SIZE_FOR_EXACT_TEST:
        return _rounded_test(*stats.wilcoxon(differences))
    # On a small sample `wilcoxon` ranks every assignment of signs, which takes seconds. Ranking once is equivalent.
    unequal = np.array([difference for difference in differences if difference])
    ranks = np.sign(unequal) * stats.rankdata(abs(unequal))
    p = stats.permutation_test((ranks,), np.sum, permutation_type="samples").pvalue if len(ranks) > 1 else 1
    return _rounded_test((abs(ranks).sum() - abs(ranks.sum())) / 2, p)


def _rounded_test(statistic: float, p: float) -> tuple[float, float]:
    return _rounded(statistic), float(f"{p:.4g}")


def _shared(first: Mapping[Any, Any], second: Mapping[Any, Any]) -> tuple[list[Any], list[Any]]:
    keys = [key for key in first if key in second]
    return [first[key] for key in keys], [second[key] for key in keys]


def _rounded(value: float) -> float:
    return round(float(value), _DECIMALS)
