"""Tunes the local writer once, on the commits of all sources before their tuning windows."""

from functools import partial

import polars as pl

from stages.run import Run, cache_folder, stage


def main(run: Run) -> None:
    output, report = run.output("tuned"), {}
    if plan := run.plan("tune"):
        from commitwright.tuning.adapt import Tuning, tune
        from commitwright.tuning.lessons import lessons_of
        from flows.finetune import finetune
        from stages.generate import case_of

        commits = pl.read_parquet(run.data("lessons/*.parquet"))
        held_back = commits.filter(split="valid").sort("digest").head(plan["held_back"])
        train, held = (
            lessons_of(
                ((case_of(row), row["message"]) for row in side.to_dicts()), plan["template"], plan["diff_chars"]
            )
            for side in (commits.filter(split="train"), held_back)
        )
        job = partial(tune, train, held, Tuning(**plan["settings"]), cache_folder() / "tune", output / "model")
        report = finetune(f"{run.name} writer", job, run.params.runtime)
        if not report["kept"]:
            print("tuning did not beat the untuned model, so commitwright_tuned uses that")
    run.track("tuning", report)


if __name__ == "__main__":
    stage(main)
