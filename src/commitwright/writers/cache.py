"""Keeps every reply, so that no crash or rerun pays for one twice."""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, replace

from commitwright.store import Store, fingerprint
from commitwright.writers.base import Reply, Request, Writer
from commitwright.writers.sampling import left_out, unhonoured

_UNUSED = (("top_p", 1.0), ("others", ()))


class CachedWriter:
    def __init__(self, writer: Writer, store: Store, *, exact: bool = False) -> None:
        """If `exact`, a stored reply that is known to lack one of its request's sampling settings is an error."""
        self._writer, self._store, self._exact = writer, store, exact
        self.identity, self.renderings, self.local = writer.identity, writer.renderings, writer.local
        self._in_flight: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._guard = threading.Lock()

    def probe(self) -> str:
        return self._writer.probe()

    def write(self, request: Request) -> Reply:
        key = key_of(self.identity, request)
        with self._guard:
            lock = self._in_flight[key]
        with lock:  # two commits can give one prompt, and the second then waits for the first's reply
            if (stored := self._store.get(key)) is None:
                return self._ask(key, request)
        fields = json.loads(stored)
        reply = Reply(**fields | {"others": tuple(fields.get("others", ()))})
        if self._exact and reply.sent is not None and (name := left_out(request, reply.sent)):
            raise unhonoured(f"{self.identity} gave a cached reply without `{name}`", name, request)
        return reply

    def _ask(self, key: str, request: Request) -> Reply:
        start = time.perf_counter()
        reply = replace(self._writer.write(request), seconds=round(time.perf_counter() - start, 4))
        keep(self._store, {key: reply})
        return reply


class Unanswered(Exception):
    def __init__(self, key: str, request: Request) -> None:
        self.key, self.request = key, request


class StoredWriter(CachedWriter):
    """Answers from the cache alone."""

    def _ask(self, key: str, request: Request) -> Reply:
        raise Unanswered(key, request)


def key_of(identity: str, request: Request) -> str:
    # Fields that are newer than some stored replies count only when they are used.
    return fingerprint(
        identity, {name: value for name, value in asdict(request).items() if (name, value) not in _UNUSED}
    )


def keep(store: Store, replies: Mapping[str, Reply]) -> None:
    """A reply that is there already stays, since scores may rest on it."""
    store.put([(key, json.dumps(asdict(reply)).encode()) for key, reply in replies.items() if store.get(key) is None])
