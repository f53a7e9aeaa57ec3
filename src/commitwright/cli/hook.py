"""`commitwright hook`"""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import click

from commitwright.cli import here, say
from commitwright.engine.deadline import in_background
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.git.repo import Repo
from commitwright.patterns import lazy_regex

_GIT_SECONDS = 10
_TRAILER = lazy_regex(r"[A-Za-z0-9][\w-]* ?[:=#] ?\S|[ \t]")
_HYPHENATED_TRAILER = lazy_regex(r"[A-Z]\w*(?:-\w+)+: ")

_everywhere = click.option("--global", "is_global", is_flag=True, help="For all of your repositories.")


@click.group("hook")
def command() -> None:
    """Have `git commit` open with a message already written."""


@command.command()
@_everywhere
def install(is_global: bool) -> None:
    """Install the prepare-commit-msg hook. One that is already there goes on running."""
    from commitwright import hooks  # a commit does not wait for this import
    from commitwright.engine.session import open_session

    for note in hooks.everywhere.install() if is_global else hooks.install(here()):
        say(note)
    with suppress(CommitwrightError):  # there may be no repository, and the hook will name a fault in the settings
        open_session(here(), say).read_history()


@command.command()
@_everywhere
def uninstall(is_global: bool) -> None:
    """Remove the hook, and put back the one that was there before."""
    from commitwright import hooks

    for note in hooks.everywhere.uninstall() if is_global else hooks.uninstall(here()):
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
    wait_for_git = in_background(lambda: _read_change(present), _GIT_SECONDS)
    from commitwright.cli import hook_message  # this takes longer than git does, so it hides the wait for it

    if hook_message.HOW_TO_USE.encode() in present:
        return  # the hook for all repositories has run, and this is the repository's own
    if found := wait_for_git():
        hook_message.write(file, *found, notify)


def _read_change(present: bytes) -> tuple[Repo, staged.Pending, str] | None:
    """What to write about, and the encoding that git will declare. None if the user already has a message."""
    repo = here()
    encoding = repo.ask("config", "i18n.commitEncoding") or "utf-8"
    text = present.decode(encoding, errors="replace")
    # Git leaves the first line empty above its trailers. Without that, `fix: ...` is the start of a message.
    trailer = _TRAILER if text.startswith("\n") else _HYPHENATED_TRAILER
    if not all(trailer.match(line) for line in porcelain.without_comments(repo, text).splitlines() if line):
        return None
    pending = staged.staged(repo)
    staged.prefetch_context(repo, pending)
    return repo, pending, encoding
