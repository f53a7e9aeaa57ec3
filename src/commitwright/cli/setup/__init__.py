"""`commitwright setup`"""

import math
import os
import time
from contextlib import suppress
from typing import Any

import click

from commitwright import settings
from commitwright.cli import here, hook, say
from commitwright.cli.setup.choice import Account, Choice, command_choice, program_choice, read_key
from commitwright.cli.setup.questions import at_terminal, pick, tell
from commitwright.cli.setup.survey import NAMES, PROGRAMS, offers
from commitwright.engine.prompter import Prompter
from commitwright.engine.session import Session, open_session
from commitwright.engine.suggest import COMMITWRIGHT
from commitwright.errors import CommitwrightError
from commitwright.folders import user_file
from commitwright.git.staged import Pending
from commitwright.models import split_name
from commitwright.models.agents import models_of
from commitwright.models.keys import store_key
from commitwright.models.providers import PROVIDERS
from commitwright.models.routing import advice_on_prefix, url_of
from commitwright.settings.editing import update_user_file
from commitwright.settings.files import checked

_SLOW_SECONDS = 4
"""A real change takes longer than the trial, and the hook's own limit is only three times this."""
_PATIENT_TIMEOUT_SECONDS, _TIMEOUT_OVER_TRIAL = 60, 3
_MADE_UP_DIFF = """\
diff --git a/cart.py b/cart.py
--- a/cart.py
+++ b/cart.py
@@ -1,2 +1,4 @@
 def average_price(items):
+    if not items:
+        return 0
     return sum(item.price for item in items) / len(items)
"""
_WHAT_IS_SENT = """
The recipient is {}.
For each message, it gets:
  - the change, without excluded files and the secrets that can be found
  - messages and parts of earlier commits
  - the branch's name, and your hints and instructions
`commitwright suggest --show-prompt` prints all of it.
Setup itself sends only a made-up diff."""


@click.command("setup")
@click.option("--provider", type=click.Choice(NAMES), metavar="NAME", help=f"One of {', '.join(NAMES)}.")
@click.option("--model", metavar="NAME", help="Its model. PROVIDER:NAME and 'command:COMMAND LINE' need no --provider.")
@click.option("--url", metavar="URL", help="Where the provider is, if not at its usual address.")
@click.option("--key-stdin", is_flag=True, help="Read the API key from stdin, and store it.")
@click.option("--list", "only_list", is_flag=True, help="Print what is found, or a provider's models. Change nothing.")
@click.option("--trial/--no-trial", default=True, help="Try the model on a made-up diff first, which is the default.")
@click.option("--hook/--no-hook", "wants_hook", default=None, help="Install the hook in this repository, or not.")
@click.option("-y", "--yes", is_flag=True, help="Ask for no confirmation. The hook is installed only with --hook.")
def command(
    provider: str | None,
    model: str | None,
    url: str | None,
    key_stdin: bool,
    only_list: bool,
    trial: bool,
    wants_hook: bool | None,
    yes: bool,
) -> None:
    """Choose a model, try it, and save it in your settings."""
    session, asks = open_session(None, say), at_terminal() and not yes
    if wants_hook:
        here()  # so that nothing is half done outside a repository
    provider, model = _split(provider, checked({"model": model}, "--model")["model"] if model else None)
    if only_list:
        for line in _listing(session, provider, url, key_stdin):
            click.echo(line)
        return
    provider = provider or _ask_for_provider(session)
    if provider not in PROVIDERS and (url or key_stdin):
        raise click.UsageError(f"--url and --key-stdin do not apply to {provider}")
    if provider == "none":
        _save({"model": "none"})
    else:
        choice = _choice(session, provider, model, url, key_stdin)
        tell(_WHAT_IS_SENT.format(choice.recipient))
        if asks:
            click.confirm("Go on?", default=True, abort=True, err=True)
        timeout = _try(session, choice) if trial else {}
        if choice.typed_key:
            tell(f"The key is in {store_key(*choice.typed_key)}.")
        _save(choice.settings | timeout)
        _warn_of_variables(provider, choice)
    if wants_hook or (wants_hook is None and asks and _accepts_hook()):
        click.get_current_context().invoke(hook.install)


def _split(provider: str | None, model: str | None) -> tuple[str | None, str | None]:
    """The provider and its own name for the model, whichever flags gave them."""
    if not model:
        return provider, None
    if model == "none":
        return "none", None
    prefix, name = split_name(model)
    if provider:
        return provider, name if prefix == provider else model
    if prefix in (*PROVIDERS, "command"):
        return prefix, name
    if prefix:
        raise click.UsageError(f'setup does not handle {prefix} models; write model = "{model}" into {user_file()}')
    raise click.UsageError(f"give --provider too, or {advice_on_prefix(model)}")


def _listing(session: Session, provider: str | None, url: str | None, key_stdin: bool) -> list[str]:
    if provider is None:
        return [str(offer) for offer in offers(session.settings)]
    if provider in PROVIDERS:
        return Account(session, provider, url, read_key() if key_stdin else "").models()
    return models_of(PROGRAMS.get(provider, ""))


def _ask_for_provider(session: Session) -> str:
    if not at_terminal():
        raise click.UsageError("there is no terminal to ask on, so give --provider; --list prints what is found")
    found = offers(session.settings)
    tell("What should write your commit messages?")
    while True:
        name = pick("Its number or name", "--provider", [offer.name for offer in found], list(map(str, found))).lower()
        if name in NAMES:
            return name


def _choice(session: Session, provider: str, model: str | None, url: str | None, key_stdin: bool) -> Choice:
    if provider in PROVIDERS:
        return Account(session, provider, url, read_key() if key_stdin else "").choice(model)
    return program_choice(PROGRAMS[provider], model) if provider in PROGRAMS else command_choice(model or "")


def _try(session: Session, choice: Choice) -> dict[str, int]:
    """Returns the timeout to save, if the model is too slow for the default and the user has set none."""
    # Nothing of the user's is in this session, not even their instructions.
    trial = Session(None, settings.Settings(choice.settings, {}, []), say)
    inputs = trial.inputs(Pending(_MADE_UP_DIFF, None), trial.options(body=False))
    prompter = Prompter(choice.backend, trial.prompt_settings("commitwright", inputs.options), strict=True)
    tell("Trying it on a made-up diff, which guards a division by zero...")
    start = time.monotonic()
    try:
        message = COMMITWRIGHT.write(inputs, prompter).message
    except CommitwrightError as error:
        raise CommitwrightError(f"the trial failed, so your settings were not changed: {error}") from None
    seconds = time.monotonic() - start
    tell(f"It wrote, in {seconds:.1f} s: {message}")
    if seconds < _SLOW_SECONDS or session.settings.get("timeout"):
        return {}
    timeout = max(_PATIENT_TIMEOUT_SECONDS, math.ceil(_TIMEOUT_OVER_TRIAL * seconds))
    tell(f"That is slow, so the timeout is set to {timeout} s.")
    return {"timeout": timeout}


def _save(values: dict[str, Any]) -> None:
    update_user_file(values)
    tell(f"Saved in {user_file()}.")
    if os.environ.get("COMMITWRIGHT_MODEL", "") not in ("", values["model"]):
        say("COMMITWRIGHT_MODEL is set, and wins over that file: unset it")


def _warn_of_variables(prefix: str, choice: Choice) -> None:
    """The environment is stronger than what was just tried and saved."""
    if provider := PROVIDERS.get(prefix):
        urls = choice.settings["providers"]
        if url_of(prefix, urls) != urls[prefix]:
            say(f"a variable gives {provider.title} another URL, and wins over that file: see `commitwright doctor`")
        if choice.typed_key and os.environ.get(provider.key_variable):
            say(f"{provider.key_variable} is set, and wins over the stored key: unset it")


def _accepts_hook() -> bool:
    with suppress(CommitwrightError):
        tell(f"The hook has `git commit` open with a message in {here().path}.")
        return click.confirm("Install the hook?", default=False, err=True)
    tell("In a repository, `commitwright hook install` has `git commit` open with a message.")
    return False
