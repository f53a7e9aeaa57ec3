"""Finds the ways to a model that the user already has. It sends no key and runs no program."""

import os
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from commitwright.errors import CommitwrightError
from commitwright.models import BackendOptions
from commitwright.models.agents import AGENTS
from commitwright.models.endpoint import EndpointBackend
from commitwright.models.providers import PROVIDERS
from commitwright.models.routing import Route, url_of

PROGRAMS = {"claude-code": "claude", "codex": "codex", "gemini-cli": "gemini", "llm": "llm"}
"""By the name that `--provider` takes."""
NAMES = (*PROVIDERS, *PROGRAMS, "none")

_SECONDS_TO_ANSWER = 1


class Offer(NamedTuple):
    name: str
    title: str
    found: str = ""
    """What shows that the user has it."""

    def __str__(self) -> str:
        return f"{self.name:12} {self.title:28} {self.found}".rstrip()


def offers(urls: Mapping[str, str]) -> list[Offer]:
    """All of them, with those that were found first."""
    with ThreadPoolExecutor() as pool:
        providers = list(pool.map(lambda prefix: _provider(prefix, urls), PROVIDERS))
    programs = [
        Offer(name, AGENTS[program].title, "installed" if shutil.which(program) else "")
        for name, program in PROGRAMS.items()
    ]
    return [*sorted(providers + programs, key=lambda offer: not offer.found), Offer("none", "No model, only the draft")]


def _provider(prefix: str, urls: Mapping[str, str]) -> Offer:
    provider = PROVIDERS[prefix]
    if provider.hosted:
        return Offer(
            prefix, provider.title, f"{provider.key_variable} is set" * bool(os.environ.get(provider.key_variable))
        )
    try:
        route = Route(prefix, "", url_of(prefix, urls))
        count = len(EndpointBackend(route, BackendOptions(long_running=False), "").list_models(_SECONDS_TO_ANSWER))
    except CommitwrightError:
        return Offer(prefix, provider.title)
    return Offer(prefix, provider.title, f"running at {route.address}, with {count} model{'s' * (count != 1)}")
