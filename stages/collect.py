"""Reads every source through the corpus's filters, into Parquet."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import polars as pl

from commitwright.corpora.chronicle import read_chronicle
from commitwright.corpora.commit import Commit, Sieve
from commitwright.corpora.git_reader import read_git
from commitwright.corpora.mcmd import read_mcmd
from flows.pool import in_parallel
from stages.run import Run, stage, write_json

_ROWS_A_FILE = 20_000


def main(run: Run) -> None:
    jobs = [partial(_collect, run, number) for number in range(len(run.corpus.sources))]
    counts = in_parallel("collect", run.name, jobs, workers=2)
    sources = [pinned | counted for pinned, counted in zip(run.plan("sources"), counts, strict=True)]
    write_json(run.output("commits") / "sources.json", sources)


def _collect(run: Run, number: int) -> dict[str, int]:
    sieve, kept = Sieve(run.corpus.filters), 0
    commits = _read(run, number, sieve)
    while rows := list(islice(commits, _ROWS_A_FILE)):
        frame = pl.DataFrame(rows).with_columns(source=number, group=pl.lit(run.corpus.sources[number].group))
        frame.write_parquet(run.output("commits") / f"{number:05}-{kept:09}.parquet")
        kept += len(rows)
    print(f"{run.plan('sources')[number]['name']}: kept {kept} of {sieve.counts['read']} commits", flush=True)
    return dict(sorted(sieve.counts.items()))


def _read(run: Run, number: int, sieve: Sieve) -> Iterator[Commit]:
    source = run.corpus.sources[number]
    if source.chronicle:
        return read_chronicle(Path(source.chronicle).expanduser(), sieve)
    if source.mcmd:
        return read_mcmd(Path(source.mcmd).expanduser(), source.language or "", sieve)
    pinned = run.plan("sources")[number]
    return read_git(run.repo(number), pinned["commit"], pinned["name"], sieve)


if __name__ == "__main__":
    stage(main)
