"""Measures every message against the real one."""

import json
import sys
from typing import Any

import polars as pl
from tqdm import tqdm

from commitwright.changes.diff import parse
from commitwright.changes.grounding import evidence
from commitwright.conventions import CONVENTIONS, split
from commitwright.evaluation.metrics import wordnet
from commitwright.evaluation.metrics.eri import eri_scores
from commitwright.evaluation.metrics.statistics import FURTHER_REPEATS, Outcome, measure
from flows.project.run import Run, stage


def main(run: Run) -> None:
    if (synonyms := wordnet.load()) is None:
        print(wordnet.ADVICE, file=sys.stderr)
    test = pl.scan_parquet(run.data("dataset.parquet")).filter(split="test").collect().to_dicts()
    shown = {commit["id"]: evidence(parse(commit["diff"])) for commit in test}
    conventions = _conventions(run, test)
    rows, as_in_paper = [], any(source.mcmd for source in run.corpus.sources)

    def measured(commit: dict[str, Any], message: str, example_type: str | None) -> dict[str, float]:
        convention = conventions[commit["id"]]
        types = CONVENTIONS[convention].TYPES if run.corpus.filters.format else ()
        body = commit["body"] if run.corpus.sources[commit["source"]].git else None
        outcome = Outcome(message, commit["message"], convention, shown[commit["id"]], types, example_type, body)
        papers = eri_scores(message.partition("\n")[0], commit["message"]) if as_in_paper else {}
        return measure(outcome, synonyms) | papers

    for system in tqdm(run.corpus.scored, "scoring", unit="system"):
        predicted = pl.read_parquet(run.messages(system)).rows_by_key("id", named=True, unique=True)
        for commit in test:
            written, convention = predicted[commit["id"]], conventions[commit["id"]]
            messages = [written["message"], *written.get("further_messages", ())]
            first, *further = (measured(commit, message, written["example_type"]) for message in messages)
            line = messages[0].partition("\n")[0]
            labels = {"true_type": split(commit["message"], convention).type, "type": split(line, convention).type}
            place = {key: commit[key] for key in ("id", "repo", "group")}
            repeats = {FURTHER_REPEATS: json.dumps(further)} if further else {}
            rows.append({"system": system, **place, **labels, **first, **repeats})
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
