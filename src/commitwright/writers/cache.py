"""Keeps every reply, so that no crash or rerun pays for one twice."""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, replace

from commitwright.store import Store, fingerprint
from commitwright.writers.base import Reply, Request, Writer

_UNUSED = (("top_p", 1.0), ("others", ()))


class CachedWriter:
    def __init__(self, writer: Writer, store: Store) -> None:
        self._writer, self._store = writer, store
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
            if (stored := self._store.get(key)) is not None:
                reply = json.loads(stored)
                return Reply(**reply | {"others": tuple(reply.get("others", ()))})
            return self._ask(key, request)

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
