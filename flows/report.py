"""Shows a corpus's scores in Prefect's UI."""

import re
from functools import partial

from prefect.artifacts import create_markdown_artifact

from commitwright.evaluation.table import score_table
from flows.pool import in_parallel
from flows.project.run import Run, read_json


def publish(run: Run) -> None:
    """One key for a corpus, under which Prefect keeps the table of every run."""
    key = re.sub(r"[^a-z0-9]", "-", f"scores-{run.name.lower()}")
    artifact = partial(create_markdown_artifact, score_tables(run), key, f"The scores of corpus {run.name}")
    in_parallel("report", f"{run.name}, table", [artifact])


def score_tables(run: Run) -> str:
    groups = {f"{run.name}, {group}": scores for group, scores in read_json(run.metrics("groups")).items()}
    tables = {run.name: read_json(run.metrics("scores")), **groups}
    return "".join(f"\n{title}\n\n{score_table(scores)}\n" for title, scores in tables.items())
