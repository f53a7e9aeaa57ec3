"""Completes the user's choice of a provider or a program into a back end and the settings that name it."""

import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import click

from commitwright.cli.setup.questions import ask, at_terminal, pick, tell
from commitwright.engine.session import Session
from commitwright.errors import CommitwrightError
from commitwright.folders import user_cache
from commitwright.models import BackendOptions, open_backend, split_name
from commitwright.models.agents import AGENTS, models_of, prepare_command
from commitwright.models.base import Backend
from commitwright.models.command import split_command
from commitwright.models.endpoint import EndpointBackend, key_for
from commitwright.models.keys import STORED_KEY
from commitwright.models.providers import PROVIDERS, Provider
from commitwright.models.routing import Route, completed_url, url_of
from commitwright.models.transport import is_this_machine

TRIAL_SECONDS = 120

_WRITES_NO_TEXT = re.compile("embed|rerank|tts|whisper|transcribe|audio|realtime|image|dall-e|sora|moderation|guard")


@dataclass(frozen=True)
class Choice:
    settings: dict[str, Any]
    backend: Backend
    recipient: str
    typed_key: tuple[str, str] | None = field(default=None, repr=False)
    """The address and its key, which is stored once it has worked."""


class Account:
    """A provider's URL and key, before a model is chosen."""

    def __init__(self, session: Session, prefix: str, url: str | None, typed_key: str) -> None:
        get, provider = session.settings.get, PROVIDERS[prefix]
        url = completed_url(prefix, url) if url else url_of(prefix, get("providers", {}))
        self.route = Route(prefix, "", url or completed_url(prefix, ask("Its URL", "--url")))
        key, source = ("", "") if typed_key else _known_key(session, self.route)
        typed_key = typed_key or _ask_for_key(provider, source if key else "")
        self._key_source = "the key that you typed" if typed_key else source
        self._typed_key = (self.route.address, typed_key) if typed_key else None
        self._options = BackendOptions(
            api_key=typed_key or key,
            deadline=TRIAL_SECONDS,
            memory=user_cache() / "endpoints",
            long_running=False,
            headers=get("headers", {}),
            reasoning_effort=get("reasoning_effort"),
        )

    def models(self) -> list[str]:
        listed = EndpointBackend(self.route, self._options, self._key_source).list_models()
        return [name for name in listed if not _WRITES_NO_TEXT.search(name)]

    def choice(self, model: str | None) -> Choice:
        route = self.route._replace(model=model or self._ask_for_model())
        name = f"{route.prefix}:{route.model}"
        if not split_name(name)[0]:
            raise CommitwrightError(
                f"{name} is one of Ollama's names, so run `commitwright setup --model ollama:{name}`"
            )
        backend = EndpointBackend(route, self._options, self._key_source)
        settings = {"model": name, "providers": {route.prefix: route.url}}
        return Choice(settings, backend, _recipient(route), self._typed_key)

    def _ask_for_model(self) -> str:
        listed = []
        try:
            listed = self.models() if at_terminal() else []
        except CommitwrightError as error:
            tell(f"Its models cannot be listed: {error}")
        kind = "deployment" if self.route.prefix == "azure" else "model"
        question = f"Which {kind}? Its {'number or ' * bool(listed)}name"
        return pick(question, "--model; --list prints the names", listed)


def program_choice(program: str, model: str | None) -> Choice:
    open_backend(f"command:{program}", None, None).probe()
    listed = models_of(program) if at_terminal() and not model else []
    model = model or pick("Which model? Enter for its default", "--model", listed, optional=True)
    agent = AGENTS[program]
    return command_choice(prepare_command(program, model), f"{agent.title}, which passes them to {agent.recipient}")


def command_choice(line: str, recipient: str = "your program, and wherever it sends them") -> Choice:
    """A relative path is saved in full, or each repository could bring a program of its own at that path."""
    program, *arguments = split_command(line)
    if Path(program).name != program and not Path(program).is_absolute():
        line = shlex.join([str(Path(program).absolute()), *arguments])
    name = f"command:{line}"
    backend = open_backend(name, None, None, deadline=TRIAL_SECONDS)
    backend.probe()
    return Choice({"model": name}, backend, recipient)


def read_key() -> str:
    key = ask("The API key", "", secret=True) if at_terminal() else sys.stdin.readline().strip()
    if not key:
        raise click.UsageError("--key-stdin found no key on stdin")
    return key


def _ask_for_key(provider: Provider, known_from: str) -> str:
    """Empty if no key is needed, or the known one is to be used. A stored key may have expired."""
    question, flag = "Its API key, which is not shown", f"--key-stdin, or set {provider.key_variable}"
    if known_from == STORED_KEY:
        return ask(f"{question} (Enter keeps the stored one)", flag, secret=True, optional=True)
    if known_from or (provider.url and not provider.hosted):
        return ""
    return ask(question + " (Enter for none)" * (not provider.hosted), flag, secret=True, optional=not provider.hosted)


def _known_key(session: Session, route: Route) -> tuple[str, str]:
    """A keyring that cannot be read is no reason to stop, since a new key can be typed."""
    try:
        key, source = key_for(route, session.settings.api_key_for(route.url))
    except CommitwrightError as error:
        tell(str(error))
        return "", ""
    return key or "", source


def _recipient(route: Route) -> str:
    title = route.provider.title if route.provider.url or route.provider.hosted else "the server"
    if route.prefix == "ollama" and route.model.endswith("cloud"):
        return f"Ollama's hosted service, through {route.address}"
    if is_this_machine(route.url):
        return f"{title} at {route.address}, on this machine"
    return f"{title} at {route.address}" + (", without encryption" if urlsplit(route.url).scheme == "http" else "")
