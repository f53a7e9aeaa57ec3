"""Finds the ways to a model that the user already has. It sends no key and runs no program."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from commitwright.errors import CommitwrightError
from commitwright.models import BackendOptions
from commitwright.models.agents import AGENTS
from commitwright.models.endpoint import EndpointBackend
from commitwright.models.keys import has_stored_key
from commitwright.models.providers import DEFAULT_KEY_VARIABLE, PROVIDERS
from commitwright.models.routing import Route, url_of
from commitwright.settings import Settings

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
        return f"{self.name:12} {self.title}" + f": {self.found}" * bool(self.found)


def offers(settings: Settings) -> list[Offer]:
    """All of them, with those that were found first."""
    with ThreadPoolExecutor() as pool:
        providers = list(pool.map(lambda prefix: _provider(prefix, settings), PROVIDERS))
    programs = [
        Offer(name, AGENTS[program].title, "installed" if shutil.which(program) else "")
        for name, program in PROGRAMS.items()
    ]
    return [*sorted(providers + programs, key=lambda offer: not offer.found), Offer("none", "No model, only the draft")]


def _provider(prefix: str, settings: Settings) -> Offer:
    title = PROVIDERS[prefix].title
    try:
        return Offer(prefix, title, _found(Route(prefix, "", url_of(prefix, settings.get("providers", {}))), settings))
    except CommitwrightError:
        return Offer(prefix, title)


def _found(route: Route, settings: Settings) -> str:
    variable = route.provider.key_variable
    if route.provider.hosted and os.environ.get(variable):
        is_shared = variable == DEFAULT_KEY_VARIABLE and settings.get("base_url")
        return f"{variable} is set" + ", but may be for your base URL" * bool(is_shared)
    if has_stored_key(route.address):
        return "its key is stored"
    if route.provider.hosted:
        return ""
    count = len(EndpointBackend(route, BackendOptions(long_running=False), "").list_models(_SECONDS_TO_ANSWER))
    return f"running at {route.address}, {count} model{'s' * (count != 1)}"
