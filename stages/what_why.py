"""Trains the model that tells whether a message says what changed and why."""

from functools import partial
from pathlib import Path

from flows.project.run import Run, cache_folder, stage

CHECKPOINT = "what_why/bi_lstm.safetensors"


def main(run: Run) -> None:
    run.output("what_why")
    report = None
    if run.plan("what_why"):
        from commitwright.papers.ericommitter.what_why.experiment import train_and_score
        from flows.pool import in_parallel

        settings = run.params.what_why
        inputs = Path(settings.labels).expanduser(), settings.encoder, settings.epochs
        job = partial(train_and_score, *inputs, cache_folder() / "what_why", run.data(CHECKPOINT))
        (report,) = in_parallel("finetune", f"{run.name} what and why", [job])
    run.track("what_why", report)


def says_both(run: Run, messages: list[str]) -> list[bool]:
    from commitwright.papers.ericommitter.what_why.experiment import is_yes
    from commitwright.papers.ericommitter.what_why.network import label_probabilities

    return [is_yes("both", chances) for chances in label_probabilities(run.data(CHECKPOINT), messages)]


if __name__ == "__main__":
    stage(main)
