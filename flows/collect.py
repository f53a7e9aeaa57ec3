"""Mines each source into Parquet files of its own."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

from commitwright.evaluation.corpora.commit import Commit, CommitFilter
from commitwright.evaluation.corpora.spec import Filters
from commitwright.evaluation.corpora.splits import ROWS_AT_ONCE
from flows.pool import in_parallel
from flows.project.params import Runtime

_COUNTS = "counts.json"


@dataclass(frozen=True)
class Mine:
    name: str
    group: str
    read: Callable[[CommitFilter], Iterator[Commit]]


def collect(
    title: str, mines: Sequence[Mine], filters: Filters, runtime: Runtime, work: Path, output: Path
) -> list[dict[str, int]]:
    """What each source read and dropped. Finished sources wait in `work`, so that a rerun reads only the others."""
    folders = [work / str(number) for number in range(len(mines))]
    left = [number for number, folder in enumerate(folders) if not folder.exists()]
    work.mkdir(parents=True, exist_ok=True)

    def tell(job: int, counts: tuple[int, int]) -> None:
        print(f"{mines[left[job]].name}: kept {counts[0]} of {counts[1]} commits", flush=True)

    jobs = [partial(_mine, mines[number], number, filters, folders[number]) for number in left]
    in_parallel("collect", title, jobs, 2, runtime, tell)
    counts = [json.loads((folder / _COUNTS).read_bytes()) for folder in folders]
    for path in (path for folder in folders for path in folder.glob("*.parquet")):
        shutil.copyfile(path, output / path.name)
    shutil.rmtree(work.rename(tempfile.mkdtemp(dir=work.parent)))  # no half-deleted source can pass as finished
    return counts


def _mine(mine: Mine, number: int, filters: Filters, folder: Path) -> tuple[int, int]:
    """The folder appears only once it is whole."""
    commit_filter, kept = CommitFilter(filters), 0
    commits = mine.read(commit_filter)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (staging := Path(scratch, "source")).mkdir()
        while rows := list(islice(commits, ROWS_AT_ONCE)):
            frame = pl.DataFrame(rows).with_columns(source=number, group=pl.lit(mine.group))
            frame.write_parquet(staging / f"{number:05}-{kept:09}.parquet")
            kept += len(rows)
        (staging / _COUNTS).write_text(json.dumps(commit_filter.counts, sort_keys=True))
        if not folder.exists():  # Dask repeats the job of a worker that died before it could report
            staging.rename(folder)
    return kept, commit_filter.counts["read"]
