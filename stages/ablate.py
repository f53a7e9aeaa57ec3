"""Scores a sample of a corpus at several values of one parameter, into metrics/ablations/NAME.json."""

import re
import shutil
from pathlib import Path
from typing import Any

from commitwright.errors import CommitwrightError
from commitwright.evaluation.report.ablations import FOLDER
from flows.project import editing, params
from flows.project.choices import key_in_force, nested
from flows.project.run import Run, command, read_json, write_json
from flows.reproduce import reproduce

LOCK = Path("dvc.lock")
SCRATCH = "ablation"
"""The corpus that each run has."""


@editing.sole_editor()
def main(name: str = "") -> None:
    settings = params.load()
    if not (ablation := settings.ablations.get(name)):
        raise CommitwrightError(f"name an ablation of params.yaml: make ablation NAME={'|'.join(settings.ablations)}")
    corpus = params.read(params.PATH)["corpora"][ablation.corpus] | {
        "systems": ablation.systems,
        "reference": ablation.systems[0],
        "imported": {},
        "curate": False,
        "judge": None,
    }
    corpus["split"] = {**corpus["split"], "sample": ablation.pool + ablation.test}
    corpus["split"]["test"] = (ablation.test - 0.5) / (ablation.pool + ablation.test)
    run, runs, retrieval = Run(SCRATCH, settings), {}, {}
    lock = LOCK.read_bytes() if LOCK.exists() else None
    for label, value in ablation.values.items():
        changes = [{"selected": [SCRATCH], "corpora": {SCRATCH: corpus}}]
        values = ablation.fixed | {ablation.parameter: value}
        changes += [_nested(key, item, settings.corpora[ablation.corpus]) for key, item in values.items()]
        with editing.changed(*changes):
            reproduce()
        runs[label] = read_json(run.metrics("scores"))
        searches = (path.stem for path in run.metrics("scores").parent.glob("retrieval_*.json"))
        retrieval[label] = {search: read_json(run.data(f"timings/{search}.json")) for search in searches}
    FOLDER.mkdir(exist_ok=True)
    about = ablation.model_dump(exclude={"values"}) | {"commit": read_json(run.metrics("run"))["commit"]}
    write_json(FOLDER / f"{name}.json", about | {"runs": runs, "retrieval": retrieval})
    if lock:
        LOCK.write_bytes(lock)
    shutil.rmtree(run.metrics("scores").parent)
    print(f"wrote {FOLDER / name}.json")


def _nested(key: str, value: Any, corpus: params.Corpus) -> Any:
    """`corpus` stands for the ablation's own."""
    return nested(re.sub(r"^corpus\b", f"corpora.{SCRATCH}", key_in_force(key, SCRATCH, corpus)), value)


if __name__ == "__main__":
    command(main)
