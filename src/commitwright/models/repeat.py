"""Draws the same requests again, to see how much sampling alone moves a score."""

from dataclasses import replace

from commitwright.models.base import Backend, Reply, Request

_SAMPLES_A_REPEAT = 100
"""More than any one message uses, so that no two repeats share a seed."""


def repeat_identity(identity: str, repeat: int) -> str:
    """The first draw has the model's own identity, so that adding repeats keeps the replies that are cached."""
    return f"{identity}, repeat {repeat}" if repeat else identity


class Repeat:
    """A back end under an identity of its own, so that the reply cache keeps its replies apart."""

    def __init__(self, backend: Backend, repeat: int) -> None:
        self._backend, self._first_sample = backend, repeat * _SAMPLES_A_REPEAT
        self.identity = repeat_identity(backend.identity, repeat)
        self.formats, self.local = backend.formats, backend.local

    def probe(self) -> str:
        return self._backend.probe()

    def write(self, request: Request) -> Reply:
        return self._backend.write(replace(request, sample=self._first_sample + request.sample))
