"""Reads every source through the corpus's filters, into Parquet."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from commitwright.evaluation.corpora.commit import Commit, CommitFilter
from commitwright.evaluation.corpora.git_reader import read_git
from commitwright.git.repo import Repo
from commitwright.papers.corpora.chronicle import read_chronicle
from commitwright.papers.corpora.mcmd import read_mcmd
from commitwright.store import fingerprint
from flows.cluster import code_version
from flows.collect import Mine, collect
from flows.project.run import Run, cache_folder, stage, write_json


def main(run: Run) -> None:
    corpus, pinned, output = run.corpus, run.plan("sources"), run.output("commits")
    mines = [Mine(pinned[n]["name"], source.group, _reader(run, n)) for n, source in enumerate(corpus.sources)]
    inputs = corpus.model_dump(include={"sources", "filters"}), pinned, code_version(), str(output.resolve())
    work = cache_folder() / "collect" / fingerprint(inputs)[:16]
    counts = collect(run.name, mines, corpus.filters, run.params.runtime, work, output)
    write_json(output / "sources.json", [source | counted for source, counted in zip(pinned, counts, strict=True)])


def _reader(run: Run, number: int) -> Callable[[CommitFilter], Iterator[Commit]]:
    """With whole paths, which hold in a worker's process too."""
    source = run.corpus.sources[number]
    if source.chronicle:
        return partial(read_chronicle, Path(source.chronicle).expanduser().absolute())
    if source.mcmd:
        return partial(read_mcmd, Path(source.mcmd).expanduser().absolute(), source.language or "")
    pinned = run.plan("sources")[number]
    return partial(read_git, Repo(run.repo(number).path.absolute()), pinned["commit"], pinned["name"])


if __name__ == "__main__":
    stage(main)
