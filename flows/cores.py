"""How a model in this process shares the cores among requests."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from commitwright.models import is_local, local_name


@cache
def takes_parallel_requests(model: str) -> bool:
    from commitwright.models.local import LocalBackend

    return is_local(model) and LocalBackend(local_name(model), long_running=True).runs_on_numpy


@contextmanager
def local_threads(model: str, most: int) -> Iterator[int]:
    """How many requests the model is given at once.

    A tiny model's products are so small that the threads which share one mostly wait for each other, and all the more
    on a busy machine. So each core gets a request of its own. The replies then do not depend on the number of cores.
    """
    if not takes_parallel_requests(model):
        yield 1
        return

    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    blas = ThreadpoolController().select(user_api="blas")
    cores = max((library["num_threads"] for library in blas.info()), default=1)
    with blas.limit(limits=1):
        yield min(cores, most)
