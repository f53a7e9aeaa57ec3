"""The commits that the report's explorer lists."""

from collections.abc import Mapping, Sequence
from typing import Any

from commitwright.changes.diff import Change, parse, within
from commitwright.evaluation.pages.diffs import shown
from commitwright.evaluation.report.breakdowns import size_of
from commitwright.evaluation.report.ranking import HEADLINE
from commitwright.evaluation.report.results import Results

MAX_COMMITS = 2000

_DIFF_CHARS, _PRECEDENT_CHARS = 10_000, 2000
_SEARCHED_CHARS = 50_000


def listed(
    results: Results, changes: Sequence[Change], systems: Sequence[str], repos: Mapping[str, str]
) -> list[dict[str, Any]]:
    """Every commit, or an evenly spaced sample of a large run. Messages are in the order of `systems`."""
    count = min(len(changes), MAX_COMMITS)
    return [_entry(results, at * len(changes) // count, changes, systems, repos) for at in range(count)]


def _entry(
    results: Results, position: int, changes: Sequence[Change], systems: Sequence[str], repos: Mapping[str, str]
) -> dict[str, Any]:
    commit = results.predictions.commits[position]
    rows = [results.statistics[system][position] for system in systems]
    sources: dict[tuple[str, str], list[str]] = {}
    for retrieved in results.precedents.get(commit.id, ()):
        sources.setdefault((retrieved.message, retrieved.diff), []).append(retrieved.source)
    diff = shown(changes[position], _DIFF_CHARS)
    return {
        "commit": commit.commit,
        "repo": repos[commit.repo],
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
        "diff": diff,
        "unshownWords": _unshown_words(changes[position], diff),
        "precedents": [
            {"source": ", ".join(names), "text": text, "diff": shown(parse(diff), _PRECEDENT_CHARS) if diff else None}
            for (text, diff), names in sources.items()
        ],
    }


def _unshown_words(change: Change, diff: Mapping[str, Any]) -> str:
    """Lets the search reach past the place where a diff is cut. It looks for single words, so each is needed once."""
    if not diff["more"] and all(file["omission"] != "cut" for file in diff["files"]):
        return ""
    seen = {word for file in diff["files"] for word in file["text"].split()}
    words = {word for file in within(change, _SEARCHED_CHARS) for word in (file.path, *file.hunks.split())}
    return " ".join(sorted(words - seen))
