"""In a replay, looks each commit up in its own ancestors."""

from flows.project.run import Run, stage


def main(run: Run) -> None:
    output = run.output("neighbours/history")
    if not (plan := run.plan("history")):
        return

    from dataclasses import asdict

    import polars as pl
    from pydantic import TypeAdapter
    from tqdm import tqdm

    from commitwright.changes.exclude import Exclusions
    from commitwright.history.context import Context
    from commitwright.history.index import query_each
    from commitwright.papers.nngen.ancestors import nearest_ancestors
    from stages.queries import hidden_commits, queries

    commits, rows, contexts = queries(run).sort("position"), [], TypeAdapter(Context)
    hidden = hidden_commits(run)
    with tqdm(desc="replaying", total=commits.height, unit="commit") as progress:
        # The test commits of a source are a replay of their own, and so give what `commitwright eval` gives.
        for part in commits.partition_by("source", "split"):
            repo, diffs = run.repo(part["source"][0]), part.select("sha", "diff").rows()
            neighbours = nearest_ancestors(repo, diffs, Exclusions(), hidden) if plan["nngen"] else [None] * len(diffs)
            found = zip(part["id"], query_each(repo, diffs, {}, hidden=hidden), neighbours, strict=True)
            for commit, context, neighbour in found:
                stored = {"context": contexts.dump_json(context), "example": neighbour and asdict(neighbour)}
                rows.append({"id": commit, "convention": context.style.convention, **stored})
                progress.update()
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(output / "found.parquet")


if __name__ == "__main__":
    stage(main)
