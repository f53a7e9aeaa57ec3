"""`commitwright doctor`"""

import os
import re
import sys

import click

from commitwright import hooks
from commitwright.changes.secrets import redact
from commitwright.cli import here, options, say
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.style import detect
from commitwright.engine.session import TIMEOUT_SECONDS, Session, open_session
from commitwright.errors import CommitwrightError
from commitwright.folders import user_file
from commitwright.history.index import index_state
from commitwright.history.subjects import subjects
from commitwright.models.endpoint import EndpointBackend
from commitwright.models.providers import PROVIDERS
from commitwright.models.routing import own_url_variable, route
from commitwright.settings import linters

_DEFAULTS = {
    "model": "none",
    "base_url": "none",
    "api_key": "none",
    "timeout": TIMEOUT_SECONDS,
    "language": "as history",
    "body": "auto",
    "instructions": "none",
    "diff_chars": "by the model",
    "exclude": "none",
}
_ALSO_SHOWN = ("providers", "headers", "reasoning_effort", "build", "convention", "types", "scopes", "max_length")


@click.command("doctor")
@options.model
def command(model: str | None) -> None:
    """Show the settings, style, index and model in force."""
    repo = here()
    session = open_session(repo, say, model=model)
    click.echo(f"Settings (user file: {user_file()})")
    shown = {key: value for key, value in session.settings.values.items() if key in (*_DEFAULTS, *_ALSO_SHOWN)}
    for key, value in (_DEFAULTS | shown).items():
        origin = session.settings.origins.get(key, "default")
        _line(key, f"{'set' if key == 'api_key' and origin != 'default' else _plain(value)}  ({origin})")
    for name in linters.scripts(repo.path):
        _line(name, "not read, because it is a program")

    head = repo.resolve("HEAD")
    past = subjects(repo, head)
    style = detect(past, **session.settings.style)
    click.echo("Style")
    found_in = session.settings.origins.get("convention") or ("detected" if past else "default, with no history")
    _line("convention", f"{style.convention}: {CONVENTIONS[style.convention].PATTERN}  ({found_in})")
    _line("types", _plain(style.types) or "any")
    _line(
        "wording",
        f"{style.tense}, {'capitalised' if style.capitalised else 'lower case'}, up to {style.max_length} characters",
    )
    _line("tickets", f"from the branch's name, at the {style.ticket.position}" if style.ticket else "none")

    click.echo("State")
    _line("index", index_state(repo, head))
    _line("hook", hooks.state(repo))
    try:
        _show_model(session)
    except CommitwrightError as error:
        _line("model", f"FAILS: {error}")
        sys.exit(1)


def _show_model(session: Session) -> None:
    if not session.model_name:
        _line("model", "none named, so nothing leaves this machine; `commitwright setup` connects one")
        return
    backend, get = session.backend(), session.settings.get
    if isinstance(backend, EndpointBackend):
        found = route(session.model_name, get("base_url"), get("providers", {}))
        _line("provider", f"{found.provider.title}  ({_url_origin(session, found.prefix)})")
        _line("key", f"from {backend.key_source}" if backend.has_key else "none")
    _line("model", backend.probe())


def _url_origin(session: Session, prefix: str) -> str:
    origins = session.settings.origins
    if not prefix:
        return f"the URL in {origins['base_url']}"
    variables = filter(os.environ.get, (own_url_variable(prefix), PROVIDERS[prefix].url_variable))
    origin = next(variables, prefix in session.settings.get("providers", {}) and origins["providers"])
    return f"the URL in {origin}" if origin else "its usual URL"


def _plain(value: object) -> str:
    """Of a table, only the keys are shown. A header's value, a URL and a command line may each carry credentials."""
    text = ", ".join(value) if isinstance(value, tuple | dict) else str(value).replace("\n", " ")
    return redact(re.sub(r"(?<=://)[^/]*@|\?\w+=.*|(?<=-key[ =])\S+", "", text))


def _line(name: str, text: str) -> None:
    click.echo(f"  {name:12} {text}")
