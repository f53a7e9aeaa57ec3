"""ERICommitter's first two steps towards a clean test set, ending in the candidates for raters."""

from pathlib import PurePosixPath
from typing import Any

from commitwright.changes.diff import parse
from commitwright.evaluation.corpora.spec import SUFFIXES
from flows.project.run import Run, stage
from stages.what_why import says_both


def main(run: Run) -> None:
    output, counts = run.output("candidates"), {}
    if run.plan("curate"):
        import polars as pl

        from commitwright import disk
        from commitwright.evaluation import documents
        from commitwright.evaluation.predictions import FILE_NAME, Predicted, Predictions

        commits = pl.read_parquet(run.data("dataset.parquet")).filter(split="test").to_dicts()
        pure = [row for row in commits if _in_language(run, row)]
        good = [row for row, both in zip(pure, says_both(run, [row["message"] for row in pure]), strict=True) if both]
        steps = {"commits": commits, "in_language": pure, "what_and_why": good}
        for language in dict.fromkeys(source.language for source in run.corpus.sources):
            counts[language or "any"] = {
                step: sum(run.corpus.sources[row["source"]].language == language for row in rows)
                for step, rows in steps.items()
            }
        if good:
            listed = [
                Predicted(r["sha"], r["repo"], r["time"], r["message"], {"author": r["message"]}, r["diff"])
                for r in good
            ]
            disk.write(output / FILE_NAME, documents.as_json(Predictions(run.name, listed)))
        print(f"{len(good)} of {len(commits)} test commits are candidates for raters, in {output}")
    run.track("curation", counts)


def _in_language(run: Run, commit: dict[str, Any]) -> bool:
    language = run.corpus.sources[commit["source"]].language
    return not language or all(PurePosixPath(file.path).suffix in SUFFIXES[language] for file in parse(commit["diff"]))


if __name__ == "__main__":
    stage(main)
