"""Has one system write a message for each test commit."""

from collections.abc import Callable
from functools import partial
from typing import Any

import polars as pl
from pydantic import TypeAdapter

from commitwright.changes.diff import parse
from commitwright.evaluate.cost import Written, origins, spent, written_by
from commitwright.history.context import Context
from commitwright.systems.case import Case, Example, in_context
from commitwright.systems.model import Model
from commitwright.writers.base import Rendering, Writer
from commitwright.writers.cleaning import fault_of
from stages.run import Run, stage, write_json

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


def promptings(run: Run, name: str) -> dict[Rendering, Callable[[Writer], Model]]:
    limits = run.params.writer.model_dump(include={"diff_chars", "max_tokens", "temperature"})
    limits["top_p"] = run.params.writer.top_p or 1.0  # the whole distribution, which is never sent
    return {
        rendering: partial(Model, template=template, rendering=rendering, **limits)
        for rendering, template in run.plan(f"systems/{name}")["templates"].items()
    }


def _with_model(run: Run, name: str, test: Rows, trial: Rows) -> tuple[list[Written], dict[str, Any]]:
    from flows.generate import Author, generate, try_renderings, writer_of

    system, title, forms = run.params.system(name), f"{run.name}-{name}", promptings(run, name)
    author, scores = Author(run.model(name, tuned=system.tuned), run.params.runtime), {}
    if len(forms) > 1 and trial:
        scores = try_renderings(title, system, [(case_of(row), row["answer"]) for row in trial], forms, author)
    rendering = max(forms, key=lambda form: scores.get(form, 0))
    written = generate(title, system, [case_of(row) for row in test], forms[rendering], author)
    faults = [fault_of(item.replies[-1]) for item in written]
    replies = origins(written)
    if unknown := sum(origin["count"] for origin in replies if origin["sent"] is None):
        print(
            f"{title}: {unknown} cached replies do not say which sampling settings were sent, so run.json claims none"
        )
    return written, {
        "model": writer_of(author).identity,
        "replies": replies,
        "rendering": rendering,
        "trial": scores,
        "rejected": sum(item.rejected for item in written),
        **spent(written),
        **{fault: faults.count(fault) for fault in ("empty", "refused", "cut_off")},
    }


if __name__ == "__main__":
    stage(main)
