"""Splits the collected commits, and records what each filter dropped."""

from collections import Counter

import polars as pl

from commitwright.corpora.splits import split
from commitwright.errors import CommitwrightError
from stages.run import Run, read_json, stage, write_json

_KEYS = {"id": pl.String, "repo": pl.String, "time": pl.Int64, "type": pl.String, "digest": pl.String}


def main(run: Run) -> None:
    sources = read_json(run.data("commits/sources.json"))
    counts = sum(
        (Counter({key: n for key, n in source.items() if isinstance(n, int)}) for source in sources), Counter()
    )
    read = counts.pop("read", 0)
    files = sorted(run.data("commits").glob("*.parquet"))
    commits = (pl.scan_parquet(files) if files else pl.LazyFrame(schema=_KEYS)).with_row_index("row")
    try:
        sides, dropped = split(commits.select("row", *_KEYS).collect(), run.corpus.split)
    except CommitwrightError as error:
        reasons = ", ".join(f"{name} dropped {count}" for name, count in counts.most_common())
        raise CommitwrightError(
            f"corpus {run.name}: {error} ({read} commits read{'; ' * bool(reasons)}{reasons})"
        ) from None
    dataset = sides.lazy().select("row", "split").join(commits, on="row", maintain_order="left").drop("row")
    dataset.collect().write_parquet(run.data("dataset.parquet"))
    summary = {
        "read": read,
        "dropped": dict(counts) | dropped,
        "kept": dict(sorted(Counter(sides["split"]).items())),
        "types": dict(Counter(sides["type"]).most_common()) if run.corpus.filters.format else {},
        "sources": sources,
    }
    write_json(run.metrics("corpus"), summary)
    print(", ".join(f"{count} {side}" for side, count in summary["kept"].items()))


if __name__ == "__main__":
    stage(main)
