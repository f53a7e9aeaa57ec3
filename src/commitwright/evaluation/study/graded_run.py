"""A model's grades and preferences for a whole run, as `eval --judge` shows them and the pipeline tracks them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from commitwright.evaluation.predictions import Predictions
from commitwright.evaluation.study.design import Study, design
from commitwright.evaluation.study.judge import Judgement
from commitwright.evaluation.study.results import Grades, Preference, Share
from commitwright.evaluation.study.rubric import read_rubric
from commitwright.evaluation.study.verdicts import grades_of, preference_of, share
from commitwright.evaluation.table import labelled, markdown


@dataclass(frozen=True)
class WhenSure:
    share: Share
    """Of all the commits."""
    grades: Grades | None


@dataclass(frozen=True)
class GradedRun:
    model: str
    grades: dict[str, Grades]
    when_sure: dict[str, WhenSure]
    """For the draft, and any other system that called one of its messages a guess."""
    preference: Preference
    unreadable: int
    """How many of the judge's scores and choices could not be read. They count nowhere."""
    labelled_by: Literal["model"] = "model"
    format: Literal[1] = 1
    other_preferences: tuple[Preference, ...] = ()
    """Against each rival after the first."""


def studies_of(run: Predictions, compared: Sequence[str]) -> dict[str, Study]:
    """By name. Every system is graded on every commit, and the first of `compared` is set against each other one."""

    def study(rubric: str, systems: Sequence[str]) -> Study:
        return design(run, read_rubric(rubric), systems, len(run.commits), seed=0)

    ours, rival, *others = compared
    studies = {"grade": study("grade", run.systems), "preference": study("preference", [ours, rival])}
    return studies | {f"preference.{other}": study("preference", [ours, other]) for other in others}


def graded_run(run: Predictions, studies: Mapping[str, Study], judgements: Mapping[str, Judgement]) -> GradedRun:
    study, marks = studies["grade"], judgements["grade"].marks().values()
    unsure = {commit.id: commit.unsure for commit in run.commits}
    when_sure = {}
    for system in run.systems:
        sure = [number for number, item in study.items.items() if system not in unsure[item.id]]
        if system == "draft" or len(sure) < len(study.items):
            when_sure[system] = WhenSure(
                share([number in sure for number in study.items]), grades_of(study, marks, system, sure)
            )
    preference, *others = (
        preference_of(studies[name], judgements[name].marks().values()) for name in studies if name != "grade"
    )
    return GradedRun(
        judgements["grade"].model,
        {system: found for system in run.systems if (found := grades_of(study, marks, system, study.items))},
        when_sure,
        preference,
        sum(judgement.unreadable for judgement in judgements.values()),
        other_preferences=tuple(others),
    )


def graded_run_text(graded: GradedRun) -> str:
    sure = {
        f"{system}, when sure ({found.share.value:.0%})": found.grades
        for system, found in graded.when_sure.items()
        if found.grades
    }
    parts = [f"Model-labelled: {graded.model}", grade_table(graded.grades | sure)]
    parts += map(preference_line, (graded.preference, *graded.other_preferences))
    if graded.unreadable:
        parts.append(f"{graded.unreadable} of the judge's answers could not be read, and are left out.")
    return "\n\n".join(parts)


def grade_table(grades: Mapping[str, Grades]) -> str:
    rows = [["system", "commits", "as is (95% CI)", "usable", "untrue"]]
    for system, found in grades.items():
        shares = [f"{s.value:.2f} ({s.ci_low:.2f}-{s.ci_high:.2f})" for s in (found.as_is, found.usable, found.untrue)]
        rows.append([labelled(system), str(found.n), *shares])
    return markdown(rows)


def preference_line(found: Preference) -> str:
    counts = f"wins {found.wins}, losses {found.losses}, ties {found.ties}"
    return f"Preference for {found.system} over {found.against}: {counts} (sign test, p = {found.p_value:.3g})."
