"""How the time and memory of collecting and preparing grow, on made-up CommitChronicle files."""

from benchmarks.timing import record
from benchmarks.workspace import made_up_chronicle, workspace
from flows.project.run import command

_SIZES = 50_000, 500_000
_CORPUS = {"filters": {}, "split": {"drop_duplicates": True}, "systems": ["nngen"], "reference": "nngen"}


def main() -> None:
    report: dict[str, dict[str, object]] = {"collect": {}, "prepare": {}}
    with workspace() as place:
        for size in _SIZES:
            place.select("grown", _CORPUS | {"sources": [made_up_chronicle(place.folder / "commits.jsonl", size)]})
            place.run("resolve", "grown")
            for stage, figures in report.items():
                figures[str(size)] = place.run(stage, "grown")._asdict()
    record("growth", report)


if __name__ == "__main__":
    command(main)
