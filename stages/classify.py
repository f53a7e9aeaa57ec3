"""Fits the linear classifier, and labels the held-out commits with it and with the encoder."""

from typing import Any

import polars as pl

from commitwright.changes.diff import parse
from commitwright.history.features import features
from commitwright.papers.arc_pr import linear
from flows.project.run import Run, read_json, stage, write_json


def main(run: Run) -> None:
    output = run.output("labels")
    report: dict[str, Any] = {}
    if run.plan("classify"):
        from commitwright.evaluation.metrics.classification import agreement

        dataset = pl.read_parquet(run.data("dataset.parquet"))
        train = dataset.filter(split="train").select("diff", "type", "scope").iter_rows()
        examples = [linear.TrainingExample(features(parse(diff)), *labels) for diff, *labels in train]
        linear.fit(examples, output / "linear.sqlite")
        held = dataset.filter(pl.col("split") != "train")
        guesses = linear.predict(output / "linear.sqlite", [features(parse(diff)) for diff in held["diff"]])
        labels = {"linear": [guess.types[0] for guess in guesses]}
        if run.plan("finetune"):
            from commitwright.papers.arc_pr import encoder

            labels["encoder"] = encoder.predict(run.data("encoder"), held["diff"].to_list())
        scopes = [guess.scopes[0] for guess in guesses]
        pl.DataFrame({"id": held["id"], "scope": scopes, **labels}).write_parquet(output / "labels.parquet")
        for name, types in labels.items():
            sides = held.select("split", "type", guess=pl.Series(types)).partition_by("split")
            report[name] = {side["split"][0]: agreement(list(side["type"]), list(side["guess"])) for side in sides}
        if "encoder" in report:
            report["encoder"]["training"] = read_json(run.data("encoder/training.json"))
    write_json(run.metrics("classifier"), report)


if __name__ == "__main__":
    stage(main)
