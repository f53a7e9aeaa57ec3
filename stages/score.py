"""Measures every message against the real one."""

import sys
from typing import Any

import polars as pl
from tqdm import tqdm

from commitwright.changes.diff import parse
from commitwright.changes.grounding import evidence
from commitwright.conventions import CONVENTIONS, split
from commitwright.evaluation.metrics import wordnet
from commitwright.evaluation.metrics.eri import eri_scores
from commitwright.evaluation.metrics.statistics import Outcome, measure
from flows.project.run import Run, stage


def main(run: Run) -> None:
    if (synonyms := wordnet.load()) is None:
        print(wordnet.ADVICE, file=sys.stderr)
    test = pl.scan_parquet(run.data("dataset.parquet")).filter(split="test").collect().to_dicts()
    shown = {commit["id"]: evidence(parse(commit["diff"])) for commit in test}
    conventions = _conventions(run, test)
    rows, as_in_paper = [], any(source.mcmd for source in run.corpus.sources)
    for system in tqdm(run.corpus.scored, "scoring", unit="system"):
        predicted = pl.read_parquet(run.messages(system))
        written = predicted.select("id", "message", "example_type").rows_by_key("id", unique=True)
        for commit in test:
            message, example_type = written[commit["id"]]
            convention = conventions[commit["id"]]
            types = CONVENTIONS[convention].TYPES if run.corpus.filters.format else ()
            body = commit["body"] if run.corpus.sources[commit["source"]].git else None
            outcome = Outcome(message, commit["message"], convention, shown[commit["id"]], types, example_type, body)
            line = message.partition("\n")[0]
            labels = {"true_type": split(commit["message"], convention).type, "type": split(line, convention).type}
            place = {key: commit[key] for key in ("id", "repo", "group")}
            papers = eri_scores(line, commit["message"]) if as_in_paper else {}
            rows.append({"system": system, **place, **labels, **measure(outcome, synonyms), **papers})
    pl.DataFrame(rows, infer_schema_length=None).write_parquet(run.data("statistics.parquet"))


def _conventions(run: Run, test: list[dict[str, Any]]) -> dict[str, str]:
    """What each commit is judged by: its source's stated convention, the corpus's format, or the one detected."""
    detected = {}
    if run.plan("history"):
        detected = dict(
            pl.read_parquet(run.data("neighbours/history/found.parquet"), columns=["id", "convention"]).rows()
        )
    stated = [source.convention or run.corpus.filters.format for source in run.corpus.sources]
    return {commit["id"]: stated[commit["source"]] or detected.get(commit["id"], "free") for commit in test}


if __name__ == "__main__":
    stage(main)
