"""Shows a corpus's scores, in the terminal and in Prefect's UI."""

import re
from functools import partial

from commitwright.evaluation.table import score_table
from flows.project.run import Run, read_json
from flows.stage_link import is_watched


def publish(run: Run) -> None:
    """For the stage `report`. A run that watches DVC does this itself, even if that stage is skipped."""
    if not is_watched():
        from flows.pool import in_parallel

        in_parallel("report", f"{run.name}, table", [partial(create_score_artifact, run)])


def create_score_artifact(run: Run) -> None:
    """One key for a corpus, under which Prefect keeps the table of every run."""
    from prefect.artifacts import create_markdown_artifact

    key = re.sub(r"[^a-z0-9]", "-", f"scores-{run.name.lower()}")
    create_markdown_artifact(score_tables(run), key, f"The scores of corpus {run.name}")


def score_tables(run: Run) -> str:
    groups = {f"{run.name}, {group}": scores for group, scores in read_json(run.metrics("groups")).items()}
    tables = {run.name: read_json(run.metrics("scores")), **groups}
    return "".join(f"\n{title}\n\n{score_table(scores)}\n" for title, scores in tables.items())


def closing_words(run: Run) -> str:
    parts = [score_tables(run)]
    if run.corpus.judge:
        from commitwright.evaluation import documents
        from commitwright.evaluation.study.graded_run import GradedRun, graded_run_text

        parts.append(graded_run_text(documents.read(run.metrics("grades"), GradedRun, "a run's grades")) + "\n")
    return "\n".join([*parts, f"The report is {run.data('report.html')}"])
