"""Fine-tunes the encoder that predicts a change's type."""

from functools import partial

import polars as pl

from flows.project.run import Run, cache_folder, stage, write_json

_FEW_COMMITS = 500
"""So few are learned in seconds on one thread, and the weights are then the same on any number of cores."""


def main(run: Run) -> None:
    output = run.output("encoder")
    if not run.plan("finetune"):
        return

    import torch

    from commitwright.papers.arc_pr import encoder
    from flows.finetune import finetune

    dataset = pl.read_parquet(run.data("dataset.parquet"), columns=["diff", "type", "split"])
    train, valid = (dataset.filter(split=side).select("diff", "type").rows() for side in ("train", "valid"))
    if len(train) <= _FEW_COMMITS:
        torch.set_num_threads(1)
    settings = encoder.Training(**run.params.classifier.encoder.model_dump())
    job = partial(encoder.finetune, train, valid, settings, cache_folder() / "finetune", output)
    write_json(output / "training.json", finetune(run.name, job, run.params.runtime))


if __name__ == "__main__":
    stage(main)
