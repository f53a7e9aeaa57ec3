"""Divides commits into train, valid and test, so that no diff lies on two sides.

The work is done in a temporary SQLite database, which sorts on disk, so memory does not grow with the corpus.
"""

import hashlib
import math
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence

import polars as pl

from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.spec import Source, Split

MIN_COMMITS = 10
ROWS_AT_ONCE = 5000

_MIN_REPOSITORIES = 3
_AGE = "row_number() OVER (PARTITION BY repo ORDER BY rowid DESC)"
_Z_FOR_95_PERCENT, _WORST_CASE_SD, _MARGIN_OF_ERROR = 1.96, 0.5, 0.05


def split(
    commits: Iterable[pl.DataFrame], plan: Split, sources: Sequence[Source] = ()
) -> tuple[Iterator[pl.DataFrame], dict[str, int]]:
    """Takes at least `id`, `repo`, `time`, `type`, `digest` and `source`, newest first in each repository.

    Gives the commits that stay, oldest first and with their `split`, and counts the others.
    """
    db, dropped = sqlite3.connect(""), {}
    schema = _load(db, commits)
    order = "rowid DESC" if plan.by == "replay" else "time, rowid DESC"
    db.execute(
        f"""CREATE TABLE kept AS SELECT rowid AS row, repo, type, digest, source FROM commits
        WHERE rowid IN (SELECT max(rowid) FROM commits GROUP BY id) ORDER BY {order}"""
    )
    dropped["repeated"] = _count(db, "commits") - _count(db, "kept")
    if plan.skip:
        dropped["skip"] = _drop(db, "kept", f"{_AGE} <= {plan.skip}")
    if plan.drop_duplicates:
        dropped["drop_duplicates"] = _drop(db, "kept", f"{_rank('digest')} > 1")
    if plan.max_per_type:
        dropped["max_per_type"] = _drop(db, "kept", f"{_rank('type')} > {plan.max_per_type}")
    if plan.sample == "pilot":
        db.create_function("pilot_size", 1, _pilot_size)
        dropped["sample"] = _drop(db, "kept", f"{_rank('source')} > pilot_size(count(*) OVER (PARTITION BY source))")
    elif plan.sample:
        dropped["sample"] = _drop(db, "kept", f"{_rank('NULL')} > {plan.sample}")
    if (found := _count(db, f"(SELECT DISTINCT digest FROM kept LIMIT {MIN_COMMITS})")) < MIN_COMMITS:
        raise CommitwrightError(
            f"only {found} distinct commits pass the filters, and a run needs {MIN_COMMITS}."
            " Add a source with more history, move `rev` forward, or relax the corpus's filters in params.yaml"
        )
    db.create_function("side", 2, lambda position, total: _by_shares(position, total, plan))
    db.execute(f"CREATE TABLE sided AS {_METHODS[plan.by](db, plan, sources)}")
    if plan.by != "replay":  # there, an earlier copy of a diff is part of the history that a user really has
        first = "first_value(split) OVER (PARTITION BY digest ORDER BY rowid)"
        dropped["straddling"] = _drop(db, "sided", f"split != {first}")
        if plan.drop_test_messages:
            dropped["drop_test_messages"] = _drop_test_messages(db)
        if empty := {"train", "valid", "test"} - {side for (side,) in db.execute("SELECT DISTINCT split FROM sided")}:
            raise CommitwrightError(f"the split leaves no {' or '.join(sorted(empty))} commits: change its shares")
    return _unload(db, schema), dropped


def _load(db: sqlite3.Connection, commits: Iterable[pl.DataFrame]) -> pl.Schema:
    schema = None
    for frame in commits:
        if schema is None:
            schema = frame.schema
            db.execute(f"CREATE TABLE commits ({', '.join(f'[{name}]' for name in schema)})")
        db.executemany(f"INSERT INTO commits VALUES ({', '.join('?' * frame.width)})", frame.iter_rows())
    db.execute("CREATE TABLE IF NOT EXISTS commits (id, repo, time, type, digest, source)")
    return schema or pl.Schema()


def _unload(db: sqlite3.Connection, schema: pl.Schema) -> Iterator[pl.DataFrame]:
    cursor = db.execute("SELECT split, c.* FROM sided CROSS JOIN commits AS c ON c.rowid = row ORDER BY sided.rowid")
    while rows := cursor.fetchmany(ROWS_AT_ONCE):
        yield pl.DataFrame(rows, {"split": pl.String, **schema}, orient="row")
    db.close()


def _count(db: sqlite3.Connection, table: str) -> int:
    return int(db.execute(f"SELECT count(*) FROM {table}").fetchone()[0])


def _drop(db: sqlite3.Connection, table: str, condition: str) -> int:
    judged = f"SELECT rowid AS place, {condition} AS unwanted FROM {table}"
    return db.execute(f"DELETE FROM {table} WHERE rowid IN (SELECT place FROM ({judged}) WHERE unwanted)").rowcount


def _drop_test_messages(db: sqlite3.Connection) -> int:
    db.create_function("wording", 1, wording)
    rows = "SELECT row FROM sided CROSS JOIN commits ON commits.rowid = row"
    of_tests = "SELECT wording(message) FROM sided CROSS JOIN commits ON commits.rowid = row WHERE split = 'test'"
    return _drop(db, "sided", f"row IN ({rows} WHERE split != 'test' AND wording(message) IN ({of_tests}))")


def wording(message: str) -> str:
    """Equal for two messages that differ only in case, spacing and punctuation."""
    return " ".join(re.findall(r"\w+", message.casefold()))


def _rank(among: str) -> str:
    """SQL for a rank that starts at 1, ordered by the diff's hash, with the oldest copy first."""
    return f"row_number() OVER (PARTITION BY {among} ORDER BY digest, rowid)"


def _pilot_size(total: int) -> int:
    """Cochran's size for 95% confidence and a margin of 5%, rounded down as in ERICommitter's pilot."""
    unlimited = (_Z_FOR_95_PERCENT * _WORST_CASE_SD / _MARGIN_OF_ERROR) ** 2
    return math.floor(unlimited / (1 + (unlimited - 1) / total))


def _by_shares(position: int, total: int, plan: Split) -> str:
    """The first positions are the test set; `valid` is a share of the rest."""
    test = math.ceil(total * plan.test)
    return _cut(position, test, math.ceil((total - test) * plan.valid))


def _cut(position: int, test: float, valid: float) -> str:
    return "test" if position <= test else "valid" if position <= test + valid else "train"


def _in_order(side: str) -> str:
    return f"SELECT row, digest, {side} AS split FROM kept ORDER BY rowid"


def _stratified(db: sqlite3.Connection, plan: Split, sources: Sequence[Source]) -> str:
    """Within a type the order is that of the diffs' hashes, so new history moves only commits at a boundary."""
    unit = "repo" if plan.by == "each_repository" else "''"
    db.executescript(
        f"""CREATE TABLE sides AS
        WITH diffs AS (SELECT {unit} AS unit, digest, type, min(rowid) FROM kept GROUP BY 1, 2),
        spread AS (
            SELECT unit, digest, (row_number() OVER (alike ORDER BY digest) - 0.5) / count(*) OVER alike AS quantile
            FROM diffs WINDOW alike AS (PARTITION BY unit, type))
        SELECT unit, digest, side(row_number() OVER (alike ORDER BY quantile, digest), count(*) OVER alike) AS split
        FROM spread WINDOW alike AS (PARTITION BY unit);
        CREATE INDEX by_diff ON sides (unit, digest, split)"""
    )
    return f"""SELECT row, digest, split FROM kept CROSS JOIN sides USING (digest) WHERE unit = {unit}
        ORDER BY min(kept.rowid) OVER (PARTITION BY unit), kept.rowid"""


def _by_time(db: sqlite3.Connection, plan: Split, sources: Sequence[Source]) -> str:
    return _in_order(f"side(row_number() OVER (ORDER BY rowid DESC), {_count(db, 'kept')})")


def _by_repository(db: sqlite3.Connection, plan: Split, sources: Sequence[Source]) -> str:
    found = (name for (name,) in db.execute("SELECT DISTINCT repo FROM kept"))
    names = sorted(found, key=lambda name: hashlib.sha256(name.encode()).digest())
    if len(names) < _MIN_REPOSITORIES:
        raise CommitwrightError(
            f"a split by repository needs {_MIN_REPOSITORIES} repositories with commits, and has {len(names)}"
        )
    sides = {name: _by_shares(position, len(names), plan) for position, name in enumerate(names, 1)}
    db.create_function("side_of", 1, sides.get)
    return _in_order("side_of(repo)")


def _given(db: sqlite3.Connection, plan: Split, sources: Sequence[Source]) -> str:
    db.create_function("side_of", 1, lambda source: sources[source].side)
    return _in_order("side_of(source)")


def _replay(db: sqlite3.Connection, plan: Split, sources: Sequence[Source]) -> str:
    """The commits `between` spaced test commits serve as history, but nothing is trained on them."""

    def side_of(age: int, source: int) -> str:
        side = _cut(age, (sources[source].test or plan.test) * plan.every, plan.valid)
        return "between" if side == "test" and (age - 1) % plan.every else side

    db.create_function("side_of", 2, side_of)
    return _in_order(f"side_of({_AGE}, source)")


_METHODS = {
    "stratified": _stratified,
    "time": _by_time,
    "repository": _by_repository,
    "each_repository": _stratified,
    "given": _given,
    "replay": _replay,
}
