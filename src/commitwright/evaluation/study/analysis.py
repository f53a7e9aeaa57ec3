"""Analyses the ratings in a study's folder. People's ratings are never pooled with a model's."""

from commitwright.errors import CommitwrightError
from commitwright.evaluation.study.curation import curate
from commitwright.evaluation.study.design import Study
from commitwright.evaluation.study.folder import StudyFolder
from commitwright.evaluation.study.judge import Judgement
from commitwright.evaluation.study.rating_statistics import kendall_tau, mean_of, most_agreeing, summarise
from commitwright.evaluation.study.ratings import Marks, Ratings, marks_of
from commitwright.evaluation.study.results import ModelLabelled, StudyResults


def analyse(folder: StudyFolder, agreeing: int | None = None) -> StudyResults:
    study, stored, judgements = folder.study, folder.ratings(), folder.judgements()
    if not stored and not judgements:
        raise CommitwrightError(f"{folder.path} has no ratings yet: give the raters' files to `commitwright study add`")
    return results_of(folder.path.name, study, stored, judgements, agreeing)


def results_of(
    name: str, study: Study, stored: dict[str, Ratings], judgements: dict[str, Judgement], agreeing: int | None = None
) -> StudyResults:
    raters = {ratings.rater: marks_of(ratings.ratings) for _, ratings in sorted(stored.items()) if not ratings.arbiter}
    people = summarise(study, raters) if raters else None
    if agreeing and not people:
        raise CommitwrightError("--most-agreeing picks among people, and none has rated yet")
    chosen = most_agreeing(people, agreeing) if people and agreeing else []
    return StudyResults(
        name=name,
        study=study.id,
        corpus=study.corpus,
        rubric=study.rubric,
        systems=study.systems,
        people=people,
        most_agreeing=summarise(study, {rater: raters[rater] for rater in chosen}) if chosen else None,
        model_labelled={model: _model_labelled(study, found, raters) for model, found in judgements.items()},
        curation=curate(study, stored) if study.rubric.curates and stored else None,
        commits=[item.id for item in study.items.values()],
        messages_digest=study.messages_digest,
    )


def _model_labelled(study: Study, judgement: Judgement, people: dict[str, Marks]) -> ModelLabelled:
    orders = {"model": judgement.marks()["forward"]} if study.rubric.kind else judgement.marks()
    tau = kendall_tau(*(mean_of(marks.scores for marks in side.values()) for side in (orders, people)))
    return ModelLabelled(summarise(study, orders), len(judgement.answers), judgement.unreadable, tau)
