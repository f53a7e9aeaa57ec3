"""Gives each system a file of exactly the inputs it declares, so that it reruns only when those change."""

from collections.abc import Iterator
from typing import Any

from commitwright.changes.diff import parse
from flows.project.run import Run, stage
from stages.inputs_file import Query, write_queries
from stages.queries import queries
from stages.stored import Outputs, StoredLookup


def main(run: Run) -> None:
    commits, outputs = queries(run).to_dicts(), Outputs(run)
    for name in run.corpus.systems:
        write_queries(run, name, _queries(run, name, commits, outputs))


def _queries(run: Run, name: str, commits: list[dict[str, Any]], outputs: Outputs) -> Iterator[Query]:
    """Validation commits serve only to try the forms of a prompt."""
    system = run.params.system(name)
    for commit in (commit for commit in commits if commit["split"] == "test" or system.method.template):
        inputs = system.gather(parse(commit["diff"]), StoredLookup(outputs, commit, run.params.systems[name].examples))
        yield Query(commit["id"], commit["diff"], inputs, commit["message"] if commit["split"] == "valid" else None)


if __name__ == "__main__":
    stage(main)
