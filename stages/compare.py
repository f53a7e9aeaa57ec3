"""Compares two DVC experiments or git revisions, with the paired test on the commits that both have."""

import argparse
from pathlib import Path
from typing import Any

import polars as pl
import yaml
from dvc.exceptions import DvcException
from dvc.repo import Repo as DvcRepo
from dvc.scm import resolve_rev

from commitwright.errors import CommitwrightError
from commitwright.evaluation.metrics.aggregate import difference
from commitwright.evaluation.metrics.definitions import METRICS
from commitwright.evaluation.table import SMOKE_TEST_BELOW, markdown
from commitwright.git.repo import Repo
from flows.project.params import load
from flows.project.run import command

_WORKSPACE = "workspace"

Statistics = dict[str, dict[str, dict[str, Any]]]
"""By system, then commit."""


def main(*arguments: str) -> None:
    parser = argparse.ArgumentParser("stages/python stages.compare", description=__doc__)
    parser.add_argument("old", help="an experiment's name, or a git revision")
    parser.add_argument("new", nargs="?", default=_WORKSPACE, help="the same, or by default the workspace")
    parser.add_argument("--corpus", nargs="+", help="by default, those selected in params.yaml")
    parser.add_argument("--metric", choices=METRICS, default="subject_rouge_l", metavar="NAME")
    asked = parser.parse_args(arguments)
    for corpus in asked.corpus or load().selected:
        old, new = (_statistics(revision, corpus) for revision in (asked.old, asked.new))
        print(f"\n{corpus}, {asked.metric}\n\n{_comparison((asked.old, asked.new), old, new, asked.metric)}")


def _statistics(revision: str, corpus: str) -> Statistics:
    path = Path("data", corpus, "statistics.parquet")
    if revision != _WORKSPACE:
        path = _in_cache(revision, path)
    if not path.exists():
        raise CommitwrightError(f"the workspace has no run of corpus {corpus}: run `make repro CORPUS={corpus}`")
    found: Statistics = {}
    for row in pl.read_parquet(path, glob=False).iter_rows(named=True):
        found.setdefault(row["system"], {})[row["id"]] = row
    return found


def _in_cache(revision: str, path: Path) -> Path:
    """From dvc.lock, which still has the stages of a corpus that is no longer selected. DVC's own API does not."""
    try:
        with DvcRepo() as dvc:
            commit, cache = resolve_rev(dvc.scm, revision), dvc.cache.local
    except DvcException as error:
        raise CommitwrightError(f"{error}; `dvc exp list -A` names the experiments") from None
    stages = yaml.safe_load(Repo(Path()).ask("show", f"{commit}:./dvc.lock") or "stages: {}")["stages"]
    outputs = {out["path"]: out["md5"] for stage in stages.values() for out in stage.get("outs", ())}
    if path.as_posix() not in outputs:
        raise CommitwrightError(f"the dvc.lock of {revision} records no run of corpus {path.parent.name}")
    if not (cached := Path(cache.oid_to_path(outputs[path.as_posix()]))).exists():
        raise CommitwrightError(
            f"DVC's cache here lacks the {path} of {revision}: fetch it from your DVC remote, or run that revision"
        )
    return cached


def _comparison(names: tuple[str, str], old: Statistics, new: Statistics, metric: str) -> str:
    rows, notes, sizes = [["system", "commits", *names, "change (95% CI)", "p"]], [], []
    for system in dict.fromkeys([*old, *new]):
        before, after = old.get(system, {}), new.get(system, {})
        shared = [commit for commit in before if commit in after]
        found = difference(METRICS[metric], *([side[commit] for commit in shared] for side in (after, before)))
        if not (before and after):
            notes.append(f"Only {names[not before]} has {system}.")
        elif not found:
            notes.append(f"The two runs of {system} share no test commit that has {metric}.")
        else:
            rows.append([system, str(found.n), f"{found.second:.2f}", f"{found.first:.2f}", str(found)])
            rows[-1].append(f"{found.p_value:.3f}")
            sizes.append(found.n)
            if before.keys() != after.keys():
                notes.append("The test sets differ, so only the commits that are in both are compared.")
    if not sizes:
        raise CommitwrightError(" ".join(["there is nothing to compare.", *notes]))
    if min(sizes) < SMOKE_TEST_BELOW:
        notes.append("That is only a smoke test: too few commits to compare runs.")
    return "\n\n".join([markdown(rows), *dict.fromkeys(notes)])


if __name__ == "__main__":
    command(main)
