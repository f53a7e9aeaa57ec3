"""What the `grade` and `preference` rubrics come to: shares with intervals, and wins with a sign test.

A commit counts once, however many people rated it.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from statistics import median_low

from scipy import stats

from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.ratings import Marks
from commitwright.evaluation.study.results import Grades, Preference, Share
from commitwright.evaluation.study.rubric import AS_IS, GRADE, SMALL_EDIT, TRUTH, UNTRUE

_DECIMALS = 4


def grades_of(study: Study, raters: Collection[Marks], system: str, items: Collection[int]) -> Grades | None:
    """Over those of the `items` that have both scores. Of several raters' scores, the lower median counts."""
    pairs = []
    for number in items:
        letter = _letter_of(study, number, system)
        given = [
            [marks.scores[number, letter, name] for marks in raters if (number, letter, name) in marks.scores]
            for name in (GRADE, TRUTH)
        ]
        if all(given):
            pairs.append([median_low(scores) for scores in given])
    if not pairs:
        return None
    return Grades(
        len(pairs),
        as_is=share([grade == AS_IS for grade, _ in pairs]),
        usable=share([grade >= SMALL_EDIT for grade, _ in pairs]),
        untrue=share([truth == UNTRUE for _, truth in pairs]),
    )


def preference_of(study: Study, raters: Collection[Marks]) -> Preference:
    """Of several raters' choices, the majority counts."""
    outcomes: Counter[int] = Counter()
    for number in study.items:
        first, second = (_letter_of(study, number, system) for system in study.systems)
        choices = [marks.choices[number] for marks in raters if number in marks.choices]
        if choices or first == second:
            lead = sum((first in choice) - (second in choice) for choice in choices)
            outcomes[(lead > 0) - (lead < 0)] += 1
    wins, losses = outcomes[1], outcomes[-1]
    p_value = float(f"{stats.binomtest(wins, wins + losses).pvalue:.4g}") if wins + losses else 1.0
    return Preference(study.systems[0], study.systems[1], wins, losses, outcomes[0], p_value)


def share(cases: Sequence[bool]) -> Share:
    """With Wilson's 95% interval, which holds near 0 and 1 too."""
    low, high = stats.binomtest(sum(cases), len(cases)).proportion_ci(method="wilson")
    return Share(*(round(float(value), _DECIMALS) for value in (sum(cases) / len(cases), low, high)))


def _letter_of(study: Study, number: int, system: str) -> str:
    return next(letter for letter, message in study.items[number].messages.items() if system in message.systems)
