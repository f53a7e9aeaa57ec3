"""`commitwright hook`"""

import os
import re
from contextlib import suppress
from pathlib import Path

import click

from commitwright import disk
from commitwright.cli import say
from commitwright.cli.deadline import within
from commitwright.cli.desk import Desk, here, open_desk
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case

_TIMEOUT = 12
_DRAFT_SECONDS = 10
_GRACE_SECONDS = 2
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
        open_desk(here()).read_history()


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
    notes: list[str] = []
    try:
        _prepare(file, notes)
    except Exception as error:
        notes = [f"no message suggested: {error or type(error).__name__}"]
    if notes:
        say("; ".join(notes).replace("\n", " "))
    os._exit(0)  # a model that ran out of time is still at work in another thread


def _prepare(file: Path, notes: list[str]) -> None:
    present = file.read_bytes()
    found = within(_DRAFT_SECONDS, lambda: _case(present, notes))
    if found is None:
        return
    desk, case, encoding = found
    try:
        message = within(desk.settings.get("timeout") + _GRACE_SECONDS, lambda: desk.write(case))[0]
    except CommitwrightError as error:
        notes.append(f"offering the draft, because the model failed: {error}")
        message = within(_DRAFT_SECONDS, lambda: SYSTEMS["draft"].write(case))[0]
    encoded = message.encode(encoding, errors="replace")
    if encoded.decode(encoding) != message:
        notes.append(f"? stands for characters that {encoding}, your i18n.commitEncoding, lacks")
    with disk.replacing(file) as partial:
        partial.write_bytes(encoded + b"\n\n" + present.lstrip(b"\n"))


def _case(present: bytes, notes: list[str]) -> tuple[Desk, Case, str] | None:
    """What to write about, and the encoding that git will declare. None if the user already has a message."""
    repo = here()
    encoding = repo.ask("config", "i18n.commitEncoding") or "utf-8"
    typed = porcelain.without_comments(repo, present.decode(encoding, errors="replace"))
    if not all(_TRAILER.match(line) for line in typed.splitlines() if line):
        return None
    desk = open_desk(repo, notes.append).with_setting("timeout", _TIMEOUT)
    return desk, desk.case(staged.staged(repo), desk.wishes()), encoding
