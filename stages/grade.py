"""Has the corpus's judge grade every system's messages, and choose between the reference's and each rival's."""

from functools import partial
from typing import TYPE_CHECKING, Any

from flows.project.run import Run, stage

if TYPE_CHECKING:
    from commitwright.evaluation.study.design import Study
    from commitwright.evaluation.study.judge import Judgement


def main(run: Run) -> None:
    output, tracked = run.output("grades"), None
    if run.corpus.judge:
        from commitwright import disk
        from commitwright.evaluation import documents
        from commitwright.evaluation.predictions import read_predictions
        from commitwright.evaluation.study.graded_run import graded_run

        studies = studies_for(run)
        judgements = {name: _judged(run, run.corpus.judge.model, name, study) for name, study in studies.items()}
        for name, study in studies.items():
            disk.write(output / f"{name}-study.json", documents.as_json(study))
            disk.write(output / f"{name}-answers.json", documents.as_json(judgements[name]))
        tracked = documents.as_dict(graded_run(read_predictions(run.data("predictions.json")), studies, judgements))
    run.track("grades", tracked)


def studies_for(run: Run) -> "dict[str, Study]":
    from commitwright.evaluation.predictions import read_predictions
    from commitwright.evaluation.study.graded_run import studies_of

    return studies_of(read_predictions(run.data("predictions.json")), run.plan("grade")["compared"])


def judges_requests(run: Run, model: str, name: str, study: "Study") -> dict[str, Any]:
    """Those that neither the tracked answers nor the reply cache can answer, as a batch holds them."""
    from commitwright.evaluation.study.judge import judge
    from flows.generate import unanswered_by
    from stages.judge import OmittingBackend
    from stages.tracked_answers import TrackedAnswers

    TrackedAnswers(run, f"judge.{name}", model).restore()
    unanswered = unanswered_by(model, run.params.runtime)
    judge(study, OmittingBackend(unanswered.cached, run.params.writer.omitted), unanswered.map)
    return unanswered.bodies


def _judged(run: Run, model: str, name: str, study: "Study") -> "Judgement":
    from commitwright.evaluation.study.judge import RecordingBackend, judge
    from flows.generate import NamedModel, backend_of, in_shards
    from stages.judge import OmittingBackend
    from stages.tracked_answers import TrackedAnswers

    tracked = TrackedAnswers(run, f"judge.{name}", model)
    if tracked.is_kept:
        tracked.require(judges_requests(run, model, name, study), "export-judge")
    backend = RecordingBackend(backend_of(NamedModel(model, run.params.runtime)))
    threads = 1 if backend.local else run.params.runtime.concurrency
    map_questions = partial(in_shards, f"{run.name}, {name}, model-labelled", threads=threads)
    judgement = judge(study, OmittingBackend(backend, run.params.writer.omitted), map_questions)
    tracked.keep(backend.exchanges)
    return judgement


if __name__ == "__main__":
    stage(main)
