"""`commitwright hook`"""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path

import click

from commitwright import disk
from commitwright.cli import here, say
from commitwright.engine.deadline import within
from commitwright.engine.draft import UNSURE_NOTE
from commitwright.engine.inputs import Inputs
from commitwright.engine.recent import REUSED, RecentMessages
from commitwright.engine.session import GRACE_SECONDS, Session, open_session
from commitwright.engine.suggest import DRAFT
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.models import is_local, local_name
from commitwright.patterns import lazy_regex

_TIMEOUT = 12
_DRAFT_SECONDS = 10
_TRAILER = lazy_regex(r"[A-Za-z0-9][\w-]* ?[:=#] ?\S|[ \t]")
_HYPHENATED_TRAILER = lazy_regex(r"[A-Z]\w*(?:-\w+)+: ")
_GITS_PROMISE = lazy_regex(r"^(\S+) with '\1' will be (ignored|kept)", re.M)
_HOW_TO_USE = "The draft above may miss the point of the change. Uncomment it to use it."

_FRESH = "COMMITWRIGHT_FRESH"
_everywhere = click.option("--global", "is_global", is_flag=True, help="For all of your repositories.")


@click.group("hook")
def command() -> None:
    """Have `git commit` open with a message already written."""


@command.command()
@_everywhere
def install(is_global: bool) -> None:
    """Install the prepare-commit-msg hook. One that is already there goes on running."""
    from commitwright import hooks  # a commit does not wait for this import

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
    if _HOW_TO_USE.encode() in present:  # the hook for all repositories has run, and this is the repository's own
        return
    found = within(_DRAFT_SECONDS, lambda: _read_change(present, notify))
    if found is None:
        return
    session, pending, inputs, encoding = found
    try:
        suggestion = _recall_or_ask(session, pending, inputs, notify)
    except CommitwrightError as error:
        notify(f"offering the draft, because the model failed: {error}")
        suggestion = within(_DRAFT_SECONDS, lambda: session.suggest(inputs, DRAFT))
    for note in suggestion.notes:
        if note != UNSURE_NOTE:
            notify(note)
    message = suggestion.message
    if suggestion.sure:
        text, rest = f"{message}\n\n", present.lstrip(b"\n")
    elif mark := _stripped_comment_mark(present.decode(encoding, errors="replace")):
        # The first line stays empty, for the author who would rather type their own.
        text, rest = "".join(["\n", *(f"{mark} {line}\n" for line in [*message.split("\n"), _HOW_TO_USE])]), present
    else:
        notify(f"this draft was left out, as it may miss the point of the change: {message}")
        return
    encoded = text.encode(encoding, errors="replace")
    if encoded.decode(encoding) != text:
        notify(f"? stands for characters that {encoding}, your i18n.commitEncoding, lacks")
    with disk.replacing(file) as partial:
        partial.write_bytes(encoded + rest)


def _recall_or_ask(
    session: Session, pending: staged.Pending, inputs: Inputs, notify: Callable[[str], None]
) -> Suggestion:
    recent = RecentMessages(session, pending)
    if os.environ.get(_FRESH, "") in ("", "0") and (kept := recent.find(inputs)):
        notify(f"{REUSED}; {_FRESH}=1 asks for another")
        return kept
    with _spinner(session.model_name):
        suggestion = within(session.settings.get("timeout") + GRACE_SECONDS, lambda: _suggest(session, inputs))
    recent.keep(inputs, suggestion)
    return suggestion


def _spinner(model: str | None) -> AbstractContextManager[None]:
    if not (model and os.isatty(porcelain.TERMINAL_DESCRIPTOR)):
        return nullcontext()
    from commitwright.cli.spinner import asking, spinner

    return spinner(asking(model), os.fdopen(porcelain.TERMINAL_DESCRIPTOR, "w", errors="replace", closefd=False))


def _suggest(session: Session, inputs: Inputs) -> Suggestion:
    """A commit starts no download, which the time limit would only cut short."""
    if is_local(model := session.resolved_model()):
        from commitwright.models.local import is_ready

        if not is_ready(local_name(model)):
            raise CommitwrightError("it is not set up yet; run `commitwright suggest` once, which downloads it")
    return session.suggest(inputs)


def _stripped_comment_mark(present: str) -> str:
    """What starts a comment, if it is certain that git will open an editor and then strip comments.

    A hook cannot see `--cleanup`, so this goes by what git tells the user in the file, and gives up if that is not in
    English. Git sets GIT_EDITOR to `:` when it opens no editor.
    """
    promises = _GITS_PROMISE.findall(present)
    if os.environ.get("GIT_EDITOR") == ":" or {fate for _, fate in promises} != {"ignored"}:
        return ""
    return str(promises[-1][0]) if here().ask("config", "commit.cleanup") in (None, "default", "strip") else ""


def _read_change(present: bytes, notify: Callable[[str], None]) -> tuple[Session, staged.Pending, Inputs, str] | None:
    """What to write about, and the encoding that git will declare. None if the user already has a message."""
    repo = here()
    encoding = repo.ask("config", "i18n.commitEncoding") or "utf-8"
    text = present.decode(encoding, errors="replace")
    # Git leaves the first line empty above its trailers. Without that, `fix: ...` is the start of a message.
    trailer = _TRAILER if text.startswith("\n") else _HYPHENATED_TRAILER
    if not all(trailer.match(line) for line in porcelain.without_comments(repo, text).splitlines() if line):
        return None
    session = open_session(repo, notify)
    session = session.with_setting("timeout", session.settings.get("timeout", _TIMEOUT))
    pending = staged.staged(repo)
    return session, pending, session.inputs(pending, session.options()), encoding
