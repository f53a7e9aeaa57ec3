"""Finds the requests of a job that the reply cache cannot answer, so that they can go into a batch file."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar, runtime_checkable

from commitwright.errors import CommitwrightError
from commitwright.models.base import Backend, Request
from commitwright.models.cache import CacheMiss, CacheOnlyBackend
from commitwright.store import Store

Asked = TypeVar("Asked")
Result = TypeVar("Result")


@runtime_checkable
class TakesBatches(Protocol):
    def batch_body(self, request: Request) -> dict[str, Any]: ...


class Unanswered:
    def __init__(self, backend: Backend, replies: Store, *, exact: bool = False) -> None:
        if not isinstance(backend, TakesBatches):
            raise CommitwrightError(f"a batch is for an endpoint's model or for batch:NAME, not {backend.identity}")
        self._batch_body = backend.batch_body
        self.cached = CacheOnlyBackend(backend, replies, exact=exact)
        """The back end for the job to ask. It sends nothing."""
        self.bodies: dict[str, dict[str, Any]] = {}
        """By their key in the reply cache."""

    def map(self, ask: Callable[[Asked], Result], items: Sequence[Asked]) -> list[Result]:
        """Gives the results of the items that the cache answers, and notes the request of each other one."""
        results = []
        for item in items:
            try:
                results.append(ask(item))
            except CacheMiss as miss:
                if miss.request.rendering != "chat":
                    raise CommitwrightError(
                        f"a batch holds only chats, and {self.cached.identity} gets completions"
                    ) from None
                self.bodies[miss.key] = self._batch_body(miss.request)
        return results
