"""Loads the vectors of the commits that may be examples into LanceDB. In a replay, each source has its own database."""

import math
import shutil

from flows.project.run import Run, stage


def main(run: Run) -> None:
    if not run.plan("embed"):
        return

    from commitwright.papers.retrieval import dense
    from commitwright.papers.retrieval.corpus_index import current_index, pooled_chunks

    output = run.data("index")
    if run.plan("history"):
        shutil.rmtree(output, ignore_errors=True)
        for part in pooled_chunks(output.parent).partition_by("source"):
            dense.build(part, output / str(part["source"][0]), math.inf)  # a replay ranks every chunk
    else:
        current_index(output.parent, rebuild=True)


if __name__ == "__main__":
    stage(main)
