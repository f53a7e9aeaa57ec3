"""Tunes the local writer once, on the commits of all sources before their tuning windows."""

from functools import partial

import polars as pl
from pydantic import TypeAdapter

from commitwright.changes.diff import parse
from commitwright.engine.inputs import Inputs, in_context
from commitwright.history.context import Context
from flows.project.run import Run, cache_folder, stage
from stages.timings import track_without_times


def main(run: Run) -> None:
    output, report = run.output("tuned"), {}
    if plan := run.plan("tune"):
        from commitwright.engine.prompter import PromptSettings
        from commitwright.engine.small_model.examples import training_examples
        from commitwright.engine.small_model.tuning import Tuning, tune
        from flows.finetune import finetune

        commits = pl.read_parquet(run.data("tuning_examples/*.parquet"))
        held_back = commits.filter(split="valid").sort("digest").head(plan["held_back"])
        prompt = PromptSettings(**plan["prompt"], rendering="completion", max_tokens=None)
        train, held = (
            training_examples(with_inputs(side), prompt) for side in (commits.filter(split="train"), held_back)
        )
        job = partial(tune, train, held, Tuning(**plan["settings"]), cache_folder() / "tune", output / "model")
        report = finetune(f"{run.name} writer", job, run.params.runtime)
        if not report["kept"]:
            print("tuning did not beat the untuned model, so commitwright_tuned uses that")
    track_without_times(run, "tuning", report)


def with_inputs(commits: pl.DataFrame) -> list[tuple[Inputs, str]]:
    """Each row of `tuning_examples` as what its message was written from, and that message."""
    contexts, rows = TypeAdapter(Context), commits.select("diff", "context", "message").rows()
    return [(in_context(parse(diff), contexts.validate_json(context)), message) for diff, context, message in rows]


if __name__ == "__main__":
    stage(main)
