"""In a replay, looks each commit up in its own ancestors."""

from stages.run import Run, stage


def main(run: Run) -> None:
    output = run.output("neighbours/history")
    if not run.plan("history"):
        return

    from dataclasses import asdict

    import polars as pl
    from pydantic import TypeAdapter
    from tqdm import tqdm

    from commitwright.evaluate.replay import replay
    from commitwright.history.context import Context
    from stages.queries import queries

    commits, rows, contexts = queries(run).sort("position"), [], TypeAdapter(Context)
    with tqdm(desc="replaying", total=commits.height, unit="commit") as progress:
        # The test commits of a source are a replay of their own, and so give what `commitwright eval` gives.
        for part in commits.partition_by("source", "split"):
            replayed = replay(run.repo(part["source"][0]), part.select("sha", "diff").rows(), {})
            for commit, found in zip(part["id"], replayed, strict=True):
                context = {"convention": found.context.style.convention, "context": contexts.dump_json(found.context)}
                example = found.neighbour and asdict(found.neighbour)
                rows.append({"id": commit, **context, "type": found.context.types[0], "example": example})
                progress.update()
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(output / "found.parquet")


if __name__ == "__main__":
    stage(main)
