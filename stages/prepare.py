"""Splits the collected commits, and records what each filter dropped."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain

import polars as pl
from pyarrow.parquet import ParquetWriter

from commitwright import conventions
from commitwright.conventions.style import detect
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.splits import split
from flows.project.run import Run, read_json, stage, write_json


def main(run: Run) -> None:
    sources = read_json(run.data("commits/sources.json"))
    counts = sum(
        (Counter({key: n for key, n in source.items() if isinstance(n, int)}) for source in sources), Counter()
    )
    read = counts.pop("read", 0)
    commits = map(pl.read_parquet, sorted(run.data("commits").glob("*.parquet")))
    try:
        frames, dropped = split(commits, run.corpus.split, run.corpus.sources)
    except CommitwrightError as error:
        reasons = ", ".join(f"{name} dropped {count}" for name, count in counts.most_common())
        raise CommitwrightError(
            f"corpus {run.name}: {error} ({read} commits read{'; ' * bool(reasons)}{reasons})"
        ) from None
    frames = _typed(run, frames) if run.corpus.split.by == "replay" else frames
    first, sides, types = next(frames), Counter[str](), Counter[str]()
    layout = {"compression": "zstd", "use_dictionary": False, "write_statistics": ["split"]}
    with ParquetWriter(run.data("dataset.parquet"), first.to_arrow().schema, **layout) as file:
        for frame in chain([first], frames):
            file.write_table(frame.to_arrow())
            sides.update(frame["split"])
            types.update(frame["type"])
    summary = {
        "read": read,
        "dropped": dict(counts) | dropped,
        "kept": dict(sorted(sides.items())),
        "types": dict(types.most_common()) if run.corpus.filters.format else {},
        "sources": sources,
    }
    write_json(run.metrics("corpus"), summary)
    print(", ".join(f"{count} {side}" for side, count in summary["kept"].items()))


def _typed(run: Run, frames: Iterator[pl.DataFrame]) -> Iterator[pl.DataFrame]:
    """Types by each source's own convention, so that its commits can be partitioned."""

    @cache
    def convention_of(source: int) -> str:
        newest = pl.read_parquet(min(run.data("commits").glob(f"{source:05}-*.parquet")), columns=["message"])
        stated = run.corpus.sources[source].convention or run.corpus.filters.format
        return stated or detect(newest["message"].to_list()).convention

    for frame in frames:
        lines = frame.select("message", "source").iter_rows()
        yield frame.with_columns(type=pl.Series(conventions.split(line, convention_of(n)).type for line, n in lines))


if __name__ == "__main__":
    stage(main)
