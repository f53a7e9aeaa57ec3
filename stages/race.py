"""Trains RACE on the pool, each commit with its nearest other one."""

from functools import partial

import polars as pl

from stages.queries import race_lessons
from stages.run import Run, cache_folder, stage


def main(run: Run) -> None:
    output, report = run.output("race"), None
    if run.plan("race"):
        from commitwright.retrieve.dense import choose
        from commitwright.systems.race.network import inputs_of
        from commitwright.tuning.race import Training, train
        from flows.finetune import finetune
        from stages.assemble import with_example
        from stages.generate import case_of

        found = choose(pl.read_parquet(run.data("neighbours/dense/found.parquet")), None)
        commits = with_example(run, race_lessons(run).select("id", "diff", "message", convention=pl.lit("free")), found)
        rows = [(inputs_of(case_of(row)), row["message"]) for row in commits.iter_rows(named=True)]
        settings = Training(**run.params.race.model_dump(exclude={"commits"}))
        job = partial(train, rows, settings, cache_folder() / "race", output)
        report = finetune(f"{run.name} race", job, run.params.runtime)
    run.track("race", report)


if __name__ == "__main__":
    stage(main)
