"""The share of changed lines that redaction alters, in the newest commits of the benchmark's repositories."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from commitwright.changes.diff import parse, printable
from commitwright.git.history import entries, patches
from commitwright.git.repo import Repo
from commitwright.git.sources import is_url, locate, name_of, pin
from flows.project import params
from flows.project.run import cache_folder, command, mirror_folder, write_json

_COMMITS = 1000
_HASH = re.compile(r"[0-9a-f]{32}|\bsha\d{1,3}-|\bh1:")


def changed_lines(repo: Repo, tip: str) -> Iterator[tuple[str, str, str]]:
    """Each path with a changed line as git shows it and as we do. Lockfiles are left out."""
    commits = [entry.id for entry in entries(repo, "--no-merges", f"-{_COMMITS}", tip)]
    for _, patch in patches(repo, commits):
        for file in (file for file in parse(patch or "") if file.role != "lock"):
            lines = printable(file.raw).split("\n")
            shown = file.hunks.split("\n") if file.hunks else [""] * len(lines)
            yield from ((file.path, a, b) for a, b in zip(lines, shown, strict=True) if a.startswith(("+", "-")))


def main() -> None:
    sources = {s.git: s.rev for c in params.load().corpora.values() for s in c.sources if s.git and is_url(s.git)}
    places, counts = (cache_folder() / "clones", mirror_folder()), {}
    for url, revision in sources.items():
        counts[name_of(url)] = Counter(
            "shown" if line == shown else "hash" if _HASH.search(line) else "masked"
            for _, line, shown in changed_lines(locate(url, *places), pin(url, revision, *places))
        )
    counts = {"all": sum(counts.values(), Counter[str]()), **counts}
    report = {
        name: {**found, "percent_masked": round(100 * found["masked"] / found.total(), 3)}
        for name, found in counts.items()
    }
    write_json(Path("metrics/redaction.json"), {"commits_each": _COMMITS, **report})
    print(f"{report['all']['percent_masked']}% of changed lines are masked")


if __name__ == "__main__":
    command(main)
