"""Finds the requests of a job that the reply cache cannot answer, for a batch file or an estimate of its price."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar, runtime_checkable

from commitwright.errors import CommitwrightError
from commitwright.models.base import Backend, Request
from commitwright.models.cache import CacheMiss, CacheOnlyBackend
from commitwright.models.repeat import Repeat
from commitwright.store import Store

Asked = TypeVar("Asked")
Result = TypeVar("Result")


@runtime_checkable
class TakesBatches(Protocol):
    def batch_body(self, request: Request) -> dict[str, Any]: ...


class Unanswered:
    def __init__(self, backend: Backend, replies: Store, *, exact: bool = False, repeat: int = 0) -> None:
        self._backend = backend
        self.cached = CacheOnlyBackend(Repeat(backend, repeat), replies, exact=exact)
        """The back end for the job to ask. It sends nothing."""
        self.requests: dict[str, Request] = {}
        """By their key in the reply cache."""

    @property
    def bodies(self) -> dict[str, dict[str, Any]]:
        """The requests as a batch holds them."""
        backend = self._backend
        if not isinstance(backend, TakesBatches):
            raise CommitwrightError(f"a batch is for an endpoint's model or for batch:NAME, not {backend.identity}")
        if any(request.rendering != "chat" for request in self.requests.values()):
            raise CommitwrightError(f"a batch holds only chats, and {self.cached.identity} gets completions")
        return {key: backend.batch_body(request) for key, request in self.requests.items()}

    def map(self, ask: Callable[[Asked], Result], items: Sequence[Asked]) -> list[Result]:
        """Gives the results of the items that the cache answers, and notes the request of each other one."""
        results = []
        for item in items:
            try:
                results.append(ask(item))
            except CacheMiss as miss:
                self.requests[miss.key] = miss.request
        return results
