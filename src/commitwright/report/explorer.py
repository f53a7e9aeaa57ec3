"""The commits that the report's explorer lists."""

from collections.abc import Sequence
from typing import Any

from commitwright.changes.diff import Change, parse
from commitwright.pages.diffs import shown
from commitwright.report.breakdowns import size_of
from commitwright.report.ranking import HEADLINE
from commitwright.report.results import Results

MAX_COMMITS = 2000

_DIFF_CHARS, _PRECEDENT_CHARS = 10_000, 2000


def listed(results: Results, changes: Sequence[Change], systems: Sequence[str]) -> list[dict[str, Any]]:
    """Of a larger run, an even sample. Messages are in the order of `systems`."""
    count = min(len(changes), MAX_COMMITS)
    return [_entry(results, at * len(changes) // count, changes, systems) for at in range(count)]


def _entry(results: Results, position: int, changes: Sequence[Change], systems: Sequence[str]) -> dict[str, Any]:
    commit = results.predictions.commits[position]
    rows = [results.statistics[system][position] for system in systems]
    sources: dict[tuple[str, str], list[str]] = {}
    for earlier in results.precedents.get(commit.id, ()):
        sources.setdefault((earlier.message, earlier.diff), []).append(earlier.source)
    return {
        "commit": commit.commit[:10],
        "repo": commit.repo,
        "type": rows[0]["true_type"] or "none",
        "size": size_of(changes[position]),
        "real": commit.real,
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
