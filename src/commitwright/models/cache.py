"""The reply cache. It stores every reply, so that a crash or a rerun never pays for one twice."""

import json
import threading
import time
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import asdict, replace

from commitwright.models.base import Backend, Reply, Request
from commitwright.models.sampling import dropped_setting_error, missing_fields
from commitwright.store import Store, fingerprint

_DEFAULTS_OMITTED_FROM_KEY = (("top_p", 1.0), ("others", ()))
"""Some stored replies have keys without these fields, so a key includes them only when they are set."""


class CachedBackend:
    def __init__(self, backend: Backend, store: Store, *, exact: bool = False) -> None:
        """If `exact`, a stored reply that is known to lack one of its request's sampling settings is an error."""
        self._backend, self._store, self._exact = backend, store, exact
        self.identity, self.formats, self.local = backend.identity, backend.formats, backend.local
        self._in_flight: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._in_flight_lock = threading.Lock()

    def probe(self) -> str:
        return self._backend.probe()

    def write(self, request: Request) -> Reply:
        key = key_of(self.identity, request)
        with self._in_flight_lock:
            lock = self._in_flight[key]
        with lock:  # two commits can give one prompt, and the second then waits for the first's reply
            if (stored := self._store.get(key)) is None:
                return self._ask(key, request)
        fields = json.loads(stored)
        reply = Reply(**fields | {"others": tuple(fields.get("others", ()))})
        if self._exact and reply.sent is not None and (missing := missing_fields(request, reply.sent)):
            cause = f"{self.identity} gave a cached reply without `{missing[0]}`"
            raise dropped_setting_error(cause, missing[0], request)
        return reply

    def _ask(self, key: str, request: Request) -> Reply:
        start = time.perf_counter()
        reply = replace(self._backend.write(request), seconds=round(time.perf_counter() - start, 4))
        save_replies(self._store, {key: reply})
        return reply


class CacheMiss(Exception):
    def __init__(self, key: str, request: Request) -> None:
        self.key, self.request = key, request


class CacheOnlyBackend(CachedBackend):
    """Answers from the cache alone, and raises `CacheMiss` for any other request."""

    def _ask(self, key: str, request: Request) -> Reply:
        raise CacheMiss(key, request)


def key_of(identity: str, request: Request) -> str:
    fields = {name: value for name, value in asdict(request).items() if (name, value) not in _DEFAULTS_OMITTED_FROM_KEY}
    return fingerprint(identity, fields)


def save_replies(store: Store, replies: Mapping[str, Reply]) -> None:
    """Never replaces a stored reply, since scores may have been computed from it."""
    store.put([(key, json.dumps(asdict(reply)).encode()) for key, reply in replies.items() if store.get(key) is None])
