"""Trains RACE on the pool, each commit with its nearest other one."""

from functools import partial

from flows.project.run import Run, cache_folder, stage
from stages.queries import race_training_commits
from stages.timings import track_without_times


def main(run: Run) -> None:
    output, report = run.output("race"), None
    if run.plan("race"):
        from commitwright.changes.diff import parse
        from commitwright.papers.race.finetuning import Training, train
        from commitwright.papers.race.network import texts_of
        from flows.finetune import finetune
        from stages.stored import Outputs

        outputs = Outputs(run)
        rows = [
            (texts_of(parse(diff), outputs.example(outputs.dense.of(commit, None))), message)
            for commit, diff, message in race_training_commits(run).select("id", "diff", "message").rows()
        ]
        settings = Training(**run.params.race.model_dump(exclude={"commits"}))
        job = partial(train, rows, settings, cache_folder() / "race", output)
        report = finetune(f"{run.name} race", job, run.params.runtime)
    track_without_times(run, "race", report)


if __name__ == "__main__":
    stage(main)
