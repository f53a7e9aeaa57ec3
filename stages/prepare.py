"""Splits the collected commits, and records what each filter dropped."""

from collections import Counter

import polars as pl

from commitwright import conventions
from commitwright.conventions.style import detect
from commitwright.corpora.splits import split
from commitwright.errors import CommitwrightError
from stages.run import Run, read_json, stage, write_json

_KEYS = {
    "id": pl.String,
    "repo": pl.String,
    "time": pl.Int64,
    "type": pl.String,
    "digest": pl.String,
    "source": pl.Int32,
}


def main(run: Run) -> None:
    sources = read_json(run.data("commits/sources.json"))
    counts = sum(
        (Counter({key: n for key, n in source.items() if isinstance(n, int)}) for source in sources), Counter()
    )
    read = counts.pop("read", 0)
    files = sorted(run.data("commits").glob("*.parquet"))
    commits = (pl.scan_parquet(files) if files else pl.LazyFrame(schema=_KEYS)).with_row_index("row")
    by_source = pl.LazyFrame(
        [(number, source.test, source.side) for number, source in enumerate(run.corpus.sources)],
        {"source": pl.Int32, "window": pl.Int64, "side": pl.String},
        orient="row",
    )
    keys = commits.select("row", *_KEYS).join(by_source, on="source", maintain_order="left")
    try:
        sides, dropped = split(keys.collect(), run.corpus.split)
    except CommitwrightError as error:
        reasons = ", ".join(f"{name} dropped {count}" for name, count in counts.most_common())
        raise CommitwrightError(
            f"corpus {run.name}: {error} ({read} commits read{'; ' * bool(reasons)}{reasons})"
        ) from None
    dataset = sides.lazy().select("row", "split").join(commits, on="row", maintain_order="left").drop("row")
    whole = dataset.collect()
    if run.corpus.split.by == "replay":
        whole = pl.concat(_typed(run, part) for part in whole.partition_by("source"))
    whole.write_parquet(run.data("dataset.parquet"))
    summary = {
        "read": read,
        "dropped": dict(counts) | dropped,
        "kept": dict(sorted(Counter(sides["split"]).items())),
        "types": dict(Counter(sides["type"]).most_common()) if run.corpus.filters.format else {},
        "sources": sources,
    }
    write_json(run.metrics("corpus"), summary)
    print(", ".join(f"{count} {side}" for side, count in summary["kept"].items()))


def _typed(run: Run, commits: pl.DataFrame) -> pl.DataFrame:
    """Types by one source's own convention, so that its commits can be partitioned."""
    messages = commits["message"].to_list()
    stated = run.corpus.sources[commits["source"][0]].convention or run.corpus.filters.format
    convention = stated or detect(messages[::-1]).convention
    return commits.with_columns(type=pl.Series([conventions.split(line, convention).type for line in messages]))


if __name__ == "__main__":
    stage(main)
