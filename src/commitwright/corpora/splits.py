"""Divides commits into train, valid and test, so that no diff lies on two sides."""

import hashlib
import math

import polars as pl

from commitwright.corpora.spec import Split
from commitwright.errors import CommitwrightError

MIN_COMMITS = 10


def split(commits: pl.DataFrame, plan: Split) -> tuple[pl.DataFrame, dict[str, int]]:
    """Takes `id`, `repo`, `time`, `type` and `digest`, newest first in each repository. Adds `split`; counts drops.

    Three columns may come from the commit's source: `source` itself, its own test `window`, and its given `side`.
    """
    dropped: dict[str, int] = {}

    def keep(reason: str, condition: pl.Expr) -> None:
        nonlocal commits
        before, commits = commits.height, commits.filter(condition)
        dropped[reason] = before - commits.height

    commits = commits.reverse()
    keep("repeated", pl.col("id").is_first_distinct())
    if plan.by != "replay":
        commits = commits.sort("time", maintain_order=True)
    if plan.drop_duplicates:
        keep("drop_duplicates", pl.col("digest").is_first_distinct())
    if plan.max_per_type:
        keep("max_per_type", pl.col("digest").rank("ordinal").over("type") <= plan.max_per_type)
    if plan.sample == "pilot":
        keep("sample", pl.col("digest").rank("ordinal").over("source") <= _pilot_size(pl.len().over("source")))
    elif plan.sample:
        keep("sample", pl.col("digest").rank("ordinal") <= plan.sample)
    if (found := commits["digest"].n_unique()) < MIN_COMMITS:
        raise CommitwrightError(
            f"only {found} distinct commits pass the filters, and a run needs {MIN_COMMITS}."
            " Add a source with more history, move `rev` forward, or relax the corpus's filters in params.yaml"
        )
    commits = _METHODS[plan.by](commits, plan)
    if plan.by != "replay":  # there, an earlier copy of a diff is part of the history that a user really has
        keep("straddling", pl.col("split") == pl.col("split").first().over("digest"))
        if empty := {"train", "valid", "test"} - set(commits["split"]):
            raise CommitwrightError(f"the split leaves no {' or '.join(sorted(empty))} commits: change its shares")
    return commits, dropped


def _pilot_size(total: pl.Expr) -> pl.Expr:
    """Cochran's size for 95% confidence and a margin of 5%, rounded down as in ERICommitter's pilot."""
    unlimited = (1.96 * 0.5 / 0.05) ** 2
    return (unlimited / (1 + (unlimited - 1) / total)).floor()


def _sides(position: pl.Expr, total: int, plan: Split) -> pl.Expr:
    """The first positions are the test set; `valid` is a share of the rest."""
    test = math.ceil(total * plan.test)
    return _cut(position, test, math.ceil((total - test) * plan.valid))


def _cut(position: pl.Expr, test: float | pl.Expr, valid: float) -> pl.Expr:
    return (
        pl.when(position < test)
        .then(pl.lit("test"))
        .when(position < test + valid)
        .then(pl.lit("valid"))
        .otherwise(pl.lit("train"))
        .alias("split")
    )


def _stratified(commits: pl.DataFrame, plan: Split) -> pl.DataFrame:
    """Within a type the order is that of the diffs' hashes, so new history moves only commits at a boundary."""
    quantile = (pl.col("digest").rank("ordinal").over("type") - 0.5) / pl.len().over("type")
    diffs = commits.unique("digest", keep="first", maintain_order=True).sort(quantile, "digest")
    sides = diffs.select("digest", _sides(pl.int_range(pl.len()), diffs.height, plan))
    return commits.join(sides, on="digest", maintain_order="left")


def _by_time(commits: pl.DataFrame, plan: Split) -> pl.DataFrame:
    return commits.with_columns(_sides(pl.int_range(pl.len()).reverse(), commits.height, plan))


def _by_repository(commits: pl.DataFrame, plan: Split) -> pl.DataFrame:
    names = sorted(set(commits["repo"]), key=lambda name: hashlib.sha256(name.encode()).digest())
    if len(names) < 3:
        raise CommitwrightError(f"a split by repository needs 3 repositories with commits, and has {len(names)}")
    position = pl.col("repo").replace_strict(names, range(len(names)))
    return commits.with_columns(_sides(position, len(names), plan))


def _each_repository(commits: pl.DataFrame, plan: Split) -> pl.DataFrame:
    return pl.concat(_stratified(part, plan) for part in commits.partition_by("repo"))


def _given(commits: pl.DataFrame, plan: Split) -> pl.DataFrame:
    return commits.with_columns(split="side")


def _replay(commits: pl.DataFrame, plan: Split) -> pl.DataFrame:
    test = pl.coalesce(pl.col("^window$"), plan.test)
    return commits.with_columns(_cut(pl.int_range(pl.len()).reverse().over("repo"), test, plan.valid))


_METHODS = {
    "stratified": _stratified,
    "time": _by_time,
    "repository": _by_repository,
    "each_repository": _each_repository,
    "given": _given,
    "replay": _replay,
}
