"""`commitwright hook`"""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from commitwright import disk
from commitwright.cli import here, say
from commitwright.engine.deadline import within
from commitwright.engine.inputs import Inputs
from commitwright.engine.session import GRACE_SECONDS, Session, open_session
from commitwright.engine.suggest import DRAFT
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged

_TIMEOUT = 12
_DRAFT_SECONDS = 10
_TRAILER = re.compile(r"[A-Z][\w]*(?:-\w+)+: ")


@click.group("hook")
def command() -> None:
    """Have `git commit` open with a message already written."""


@command.command()
def install() -> None:
    """Install the prepare-commit-msg hook. One that is already there goes on running."""
    from commitwright import hooks  # a commit does not wait for this import

    for note in hooks.install(here()):
        say(note)
    with suppress(CommitwrightError):  # the hook will name a fault in the settings
        open_session(here(), say).read_history()


@command.command()
def uninstall() -> None:
    """Remove the hook, and put back the one that was there before."""
    from commitwright import hooks

    for note in hooks.uninstall(here()):
        say(note)


@command.command(hidden=True)
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("source", nargs=-1)
def run(file: Path, source: tuple[str, ...]) -> None:
    """Write a message into FILE. Never fails, since a failing hook would abort the commit."""
    if (source[0] if source else os.environ.get("PRE_COMMIT_COMMIT_MSG_SOURCE", "")) not in ("", "template"):
        return
    notes: list[str] = []  # a hook says everything in one line
    try:
        _prepare(file, notes.append)
    except Exception as error:
        notes = [f"no message suggested: {error or type(error).__name__}"]
    if notes:
        say("; ".join(notes).replace("\n", " "))
    os._exit(0)  # a model that ran out of time is still at work in another thread


def _prepare(file: Path, notify: Callable[[str], None]) -> None:
    present = file.read_bytes()
    found = within(_DRAFT_SECONDS, lambda: _read_change(present, notify))
    if found is None:
        return
    session, inputs, encoding = found
    try:
        suggestion = within(session.settings.get("timeout") + GRACE_SECONDS, lambda: session.suggest(inputs))
    except CommitwrightError as error:
        notify(f"offering the draft, because the model failed: {error}")
        suggestion = within(_DRAFT_SECONDS, lambda: session.suggest(inputs, DRAFT))
    for note in suggestion.notes:
        notify(note)
    message = suggestion.message
    encoded = message.encode(encoding, errors="replace")
    if encoded.decode(encoding) != message:
        notify(f"? stands for characters that {encoding}, your i18n.commitEncoding, lacks")
    with disk.replacing(file) as partial:
        partial.write_bytes(encoded + b"\n\n" + present.lstrip(b"\n"))


def _read_change(present: bytes, notify: Callable[[str], None]) -> tuple[Session, Inputs, str] | None:
    """What to write about, and the encoding that git will declare. None if the user already has a message."""
    repo = here()
    encoding = repo.ask("config", "i18n.commitEncoding") or "utf-8"
    typed = porcelain.without_comments(repo, present.decode(encoding, errors="replace"))
    if not all(_TRAILER.match(line) for line in typed.splitlines() if line):
        return None
    session = open_session(repo, notify)
    session = session.with_setting("timeout", session.settings.get("timeout", _TIMEOUT))
    return session, session.inputs(staged.staged(repo), session.options()), encoding
