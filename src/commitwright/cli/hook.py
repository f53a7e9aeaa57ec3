"""`commitwright hook`"""

import os
import re
from contextlib import suppress
from pathlib import Path

import click

from commitwright import disk
from commitwright.cli import hook_file, say
from commitwright.cli.deadline import within
from commitwright.cli.desk import here, open_desk
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.systems import SYSTEMS

_TIMEOUT = 12
_DRAFT_SECONDS = 10
_TRAILER = re.compile(r"[A-Z][\w]*(?:-\w+)+: ")


@click.group("hook")
def command() -> None:
    """Have `git commit` open with a message already written."""


@command.command()
def install() -> None:
    """Install the prepare-commit-msg hook. One that is already there goes on running."""
    say(hook_file.install(here()))
    with suppress(CommitwrightError):  # the hook will name a fault in the settings
        open_desk(here()).read_history()


@command.command()
def uninstall() -> None:
    """Remove the hook, and put back the one that was there before."""
    say(hook_file.uninstall(here()))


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
    repo, present = here(), file.read_bytes()
    typed = porcelain.without_comments(repo, present.decode(errors="replace"))
    if not all(_TRAILER.match(line) for line in typed.splitlines() if line):
        return
    desk = open_desk(repo, notes.append).with_setting("timeout", _TIMEOUT)
    case = within(_DRAFT_SECONDS, lambda: desk.case(staged.staged(repo), desk.wishes()))
    try:
        message = within(desk.settings.get("timeout") + 2, lambda: desk.write(case))[0]
    except CommitwrightError as error:
        notes.append(f"offering the draft, because the model failed: {error}")
        message = SYSTEMS["draft"].write(case)[0]
    with disk.replacing(file) as partial:
        partial.write_bytes(message.encode() + b"\n\n" + present.lstrip(b"\n"))
