"""Writes the hook's message into the file that git has prepared."""

import os
import re
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from commitwright import disk
from commitwright.engine.deadline import within
from commitwright.engine.inputs import Inputs
from commitwright.engine.recent import REUSED, RecentMessages
from commitwright.engine.session import GRACE_SECONDS, Session, open_session
from commitwright.engine.suggest import DRAFT
from commitwright.engine.suggestion import UNSURE_NOTE, Suggestion
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.git.repo import Repo
from commitwright.patterns import lazy_regex

HOW_TO_USE = "The message above may miss the point of the change. Uncomment it to use it."

_TIMEOUT = 12
_DRAFT_SECONDS = 10
_GITS_PROMISE = lazy_regex(r"^(\S+) with '\1' will be (ignored|kept)", re.M)
_FRESH = "COMMITWRIGHT_FRESH"


def write(file: Path, repo: Repo, pending: staged.Pending, encoding: str, notify: Callable[[str], None]) -> None:
    """Puts it above what the file holds. `encoding` is the one that git will declare."""
    present = file.read_bytes()
    session, inputs = within(_DRAFT_SECONDS, lambda: _look_up(repo, pending, notify))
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
    elif mark := _stripped_comment_mark(repo, present.decode(encoding, errors="replace")):
        # The first line stays empty, for the author who would rather type their own.
        text, rest = "".join(["\n", *(f"{mark} {line}\n" for line in [*message.split("\n"), HOW_TO_USE])]), present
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
    from commitwright.models import is_local, local_name

    if is_local(model := session.resolved_model()):
        from commitwright.models.local import is_ready

        if not is_ready(local_name(model)):
            raise CommitwrightError("it is not set up yet; run `commitwright suggest` once, which downloads it")
    return session.suggest(inputs)


def _stripped_comment_mark(repo: Repo, present: str) -> str:
    """What starts a comment, if it is certain that git will open an editor and then strip comments.

    A hook cannot see `--cleanup`, so this goes by what git tells the user in the file, and gives up if that is not in
    English. Git sets GIT_EDITOR to `:` when it opens no editor.
    """
    promises = _GITS_PROMISE.findall(present)
    if os.environ.get("GIT_EDITOR") == ":" or {fate for _, fate in promises} != {"ignored"}:
        return ""
    return str(promises[-1][0]) if repo.ask("config", "commit.cleanup") in (None, "default", "strip") else ""


def _look_up(repo: Repo, pending: staged.Pending, notify: Callable[[str], None]) -> tuple[Session, Inputs]:
    session = open_session(repo, notify)
    session = session.with_setting("timeout", session.settings.get("timeout", _TIMEOUT))
    return session, session.inputs(pending, session.options(), quick=True)
