"""A system's inputs for each commit, as `assemble` stores them and later stages read them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import polars as pl
from pydantic import TypeAdapter

from commitwright.changes.diff import parse
from commitwright.engine.inputs import Inputs
from flows.project.run import Run

_INPUTS = TypeAdapter(Inputs)
_COLUMNS = {"id": pl.String, "diff": pl.String, "inputs": pl.Binary, "answer": pl.String}


class Query(NamedTuple):
    id: str
    diff: str
    inputs: Inputs
    answer: str | None
    """The real message. Only a validation commit has it, by which the form of a prompt is chosen."""


def write_queries(run: Run, system: str, queries: Iterable[Query]) -> None:
    rows = [(q.id, q.diff, _INPUTS.dump_json(replace(q.inputs, change=())), q.answer) for q in queries]
    pl.DataFrame(rows, _COLUMNS, orient="row").write_parquet(run.output("inputs") / f"{system}.parquet")


def read_queries(run: Run, system: str) -> list[Query]:
    return [
        Query(commit, diff, replace(_INPUTS.validate_json(stored), change=parse(diff)), answer)
        for commit, diff, stored, answer in pl.read_parquet(run.data(f"inputs/{system}.parquet")).rows()
    ]
