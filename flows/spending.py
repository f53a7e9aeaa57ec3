"""Adds up what a project has paid for replies, and stops before a request that could pass its cap."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

from commitwright.errors import CommitwrightError
from commitwright.evaluation.cost import expected_tokens
from commitwright.models import split_name
from commitwright.models.base import Backend, Reply, Request
from flows.project.params import Runtime
from flows.project.run import cache_folder

_SECONDS_TO_WAIT_FOR_LOCK = 60


def spent() -> float:
    with _ledger() as db:
        return _total(db)


def metered(backend: Backend, model: str, runtime: Runtime) -> Backend:
    """`model` is its name in params.yaml. One that sends nothing is given back as it is."""
    return _Metered(backend, model, runtime) if is_metered(model) else backend


def is_metered(model: str) -> bool:
    return split_name(model)[0] not in ("local", "batch")


class _Metered:
    """Books a request's expected price before it is sent, and the real one after.

    So the cap holds with many requests under way, and those of a killed run stay counted.
    """

    def __init__(self, backend: Backend, model: str, runtime: Runtime) -> None:
        self._backend, self._model = backend, model
        self._price, self._cap = runtime.prices.get(model), runtime.spending_cap
        self.identity, self.formats, self.local = backend.identity, backend.formats, backend.local

    def probe(self) -> str:
        return self._backend.probe()

    def write(self, request: Request) -> Reply:
        if self._price is None:
            if self._cap is not None:
                raise CommitwrightError(
                    f"params.yaml: runtime.prices has no '{self._model}', so runtime.spending_cap cannot be kept."
                    " Add its price, which may be 0"
                )
            return self._backend.write(request)
        tokens_in, tokens_out = expected_tokens(request)
        payment = self._book(self._price.of(tokens_in, tokens_out))
        try:
            reply = self._backend.write(request)
        except CommitwrightError:
            _correct(payment, 0)
            raise
        if reply.prompt_tokens:  # a server need not say what was used
            _correct(payment, self._price.of(reply.prompt_tokens * (1 + len(reply.others)), reply.completion_tokens))
        return reply

    def _book(self, amount: float) -> int | None:
        with _ledger() as db:
            if amount and self._cap is not None and (total := _total(db)) + amount > self._cap:
                raise CommitwrightError(
                    f"stopped at the spending cap: {total:.4g} of {self._cap:g} is spent or under way, and the next"
                    f" request could cost {amount:.2g}. Every reply so far is kept. To go on, raise"
                    " runtime.spending_cap in params.yaml and run again"
                )
            return db.execute("INSERT INTO payments VALUES (?, ?)", (self._model, amount)).lastrowid


@contextmanager
def _ledger() -> Iterator[sqlite3.Connection]:
    """One transaction, which keeps every other thread and process waiting."""
    cache_folder().mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(cache_folder() / "spending.sqlite", _SECONDS_TO_WAIT_FOR_LOCK)) as db, db:
        db.execute("BEGIN IMMEDIATE")
        db.execute("CREATE TABLE IF NOT EXISTS payments (model TEXT NOT NULL, amount REAL NOT NULL)")
        yield db


def _total(db: sqlite3.Connection) -> float:
    return float(db.execute("SELECT total(amount) FROM payments").fetchone()[0])


def _correct(payment: int | None, amount: float) -> None:
    with _ledger() as db:
        db.execute("UPDATE payments SET amount = ? WHERE rowid = ?", (amount, payment))
