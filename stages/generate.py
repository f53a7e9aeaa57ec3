"""Has one system write a message for each test commit."""

from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from commitwright.changes.diff import parse
from commitwright.evaluate.cost import Written, spent, written_by
from commitwright.history.context import Context
from commitwright.store import Store
from commitwright.systems.case import Case, Example, in_context
from commitwright.systems.model import Model
from commitwright.writers.base import Rendering, Writer
from commitwright.writers.cache import CachedWriter
from commitwright.writers.cleaning import fault_of
from stages.run import Run, cache_folder, stage, write_json

Rows = list[dict[str, Any]]

_CONTEXT = TypeAdapter(Context)


def main(run: Run, name: str) -> None:
    output = run.output(f"predictions/{name}")
    if not run.plan(f"systems/{name}"):
        print(f"corpus {run.name} does not list {name}")
        return
    system = run.params.system(name)
    rows = pl.read_parquet(run.data(f"cases/{name}.parquet")).to_dicts()
    test = [row for row in rows if row["answer"] is None]
    if system.prompt:
        written, usage = _with_model(run, name, test, [row for row in rows if row["answer"] is not None])
        write_json(output / "usage.json", usage)
    else:
        written = [written_by(system, case_of(row)) for row in test]
    typed = bool(run.corpus.filters.format or run.plan("history"))
    columns = {
        "id": [row["id"] for row in test],
        "message": [item.message for item in written],
        "seconds": pl.Series([item.seconds for item in written], dtype=pl.Float64),
        "example_type": pl.Series(
            [(row.get("example") or {}).get("type") if typed else None for row in test], dtype=pl.String
        ),
    }
    pl.DataFrame(columns).write_parquet(output / "messages.parquet")


def case_of(row: dict[str, Any]) -> Case:
    example = Example(**row["example"]) if row.get("example") else None
    if "context" in row:
        return in_context(parse(row["diff"]), _CONTEXT.validate_json(row["context"]), example=example)
    given = {key: row[key] for key in ("type", "scope", "checkpoint") if key in row}
    examples = tuple(Example(**item) for item in row.get("examples") or ())
    return Case(parse(row["diff"]), row["convention"], example=example, examples=examples, **given)


def open_replies() -> Store:
    return Store(cache_folder() / "replies.sqlite")


def models_of(run: Run, name: str, writer: Writer) -> dict[Rendering, Callable[[], Model]]:
    """For each rendering, a maker of fresh models: one holds the replies for a single case."""
    settings = run.params.writer
    limits = settings.diff_chars, settings.max_tokens, settings.temperature, settings.top_p
    return {
        rendering: partial(Model, writer, template, rendering, *limits)
        for rendering, template in run.plan(f"systems/{name}")["templates"].items()
    }


def _with_model(run: Run, name: str, test: Rows, trial: Rows) -> tuple[list[Written], dict[str, Any]]:
    from flows.generate import generate, try_renderings

    system = run.params.system(name)
    title, writer = f"{run.name}-{name}", CachedWriter(run.writer(name, tuned=system.tuned), open_replies())
    models = models_of(run, name, writer)
    workers = min(run.params.runtime.concurrency, writer.concurrency)
    scores = {}
    if len(models) > 1 and trial:
        scores = try_renderings(title, system, [(case_of(row), row["answer"]) for row in trial], models, workers)
    rendering = max(models, key=lambda form: scores.get(form, 0))
    written = generate(title, system, [case_of(row) for row in test], models[rendering], workers)
    faults = [fault_of(item.replies[-1]) for item in written]
    return written, {
        "model": writer.identity,
        "rendering": rendering,
        "trial": scores,
        "rejected": sum(item.rejected for item in written),
        **spent(written),
        **{fault: faults.count(fault) for fault in ("empty", "refused", "cut_off")},
    }


if __name__ == "__main__":
    stage(main)
