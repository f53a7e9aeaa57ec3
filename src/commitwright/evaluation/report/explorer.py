"""The commits that the report's explorer lists."""

from collections.abc import Sequence
from typing import Any

from commitwright.changes.diff import Change, parse
from commitwright.evaluation.pages.diffs import shown
from commitwright.evaluation.report.breakdowns import size_of
from commitwright.evaluation.report.ranking import HEADLINE
from commitwright.evaluation.report.results import Results

MAX_COMMITS = 2000

_DIFF_CHARS, _PRECEDENT_CHARS = 10_000, 2000
_COMMIT_ID_CHARS = 10


def listed(results: Results, changes: Sequence[Change], systems: Sequence[str]) -> list[dict[str, Any]]:
    """Every commit, or an evenly spaced sample of a large run. Messages are in the order of `systems`."""
    count = min(len(changes), MAX_COMMITS)
    return [_entry(results, at * len(changes) // count, changes, systems) for at in range(count)]


def _entry(results: Results, position: int, changes: Sequence[Change], systems: Sequence[str]) -> dict[str, Any]:
    commit = results.predictions.commits[position]
    rows = [results.statistics[system][position] for system in systems]
    sources: dict[tuple[str, str], list[str]] = {}
    for retrieved in results.precedents.get(commit.id, ()):
        sources.setdefault((retrieved.message, retrieved.diff), []).append(retrieved.source)
    return {
        "commit": commit.commit[:_COMMIT_ID_CHARS],
        "repo": commit.repo,
        "type": rows[0]["true_type"] or "none",
        "size": size_of(changes[position]),
        "real": commit.whole_real,
        "written": [
            {
                "text": commit.messages[system],
                "score": round(row[HEADLINE], 1),
                "wrongType": row["type"] != row["true_type"],
                "ungrounded": not row["grounded"],
            }
            for system, row in zip(systems, rows, strict=True)
        ],
        "diff": shown(changes[position], _DIFF_CHARS),
        "precedents": [
            {"source": ", ".join(names), "text": text, "diff": shown(parse(diff), _PRECEDENT_CHARS) if diff else None}
            for (text, diff), names in sources.items()
        ],
    }
