"""`commitwright commit`"""

import shlex
import sys
from functools import partial
from typing import Any

import click

from commitwright.changes.diff import printable
from commitwright.cli import here, options, say, say_notes, screen
from commitwright.cli.answers import ask_for_feedback, choose
from commitwright.cli.spinner import asking, spinner
from commitwright.conventions.hints import read_hint
from commitwright.conventions.trailers import contains
from commitwright.engine.attempt import Attempt, Offer, distinct
from commitwright.engine.inputs import Inputs, Options
from commitwright.engine.recent import REUSED, RecentMessages
from commitwright.engine.session import Session, open_session
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.git.flags import read_flags
from commitwright.git.prepared import prepared_message
from commitwright.splitting.rules import is_clearly_two

_CANDIDATES = 3
_MENU = ("accept", "edit", "other", "regenerate", "cancel")


@click.command("commit")
@options.writing
@options.tracked
@click.option("--amend", is_flag=True, help="Replace the last commit, and describe it together with what is staged.")
@click.option("--no-edit", is_flag=True, help="With --amend, keep the commit's message.")
@options.fresh
@click.option("-y", "--yes", is_flag=True, help="Commit with the first message, without asking.")
@click.argument("flags", nargs=-1, metavar="[-- GIT_FLAGS...]")
def command(
    model: str | None,
    language: str | None,
    hint: str,
    tracked: bool,
    amend: bool,
    no_edit: bool,
    fresh: bool,
    yes: bool,
    flags: tuple[str, ...],
    **wanted: Any,
) -> None:
    """Review a message for the staged change, then commit.

    Flags after -- go to `git commit`. Nothing is pushed, and only --all stages anything.
    """
    flags = (
        *(flag for flag, given in (("--all", tracked), ("--amend", amend), ("--no-edit", no_edit)) if given),
        *flags,
    )
    repo, git_flags = here(), read_flags(flags)
    previous = prepared_message(repo, git_flags)
    keeps_message = bool(previous) and git_flags.edit is False
    if keeps_message and not hint:
        sys.exit(porcelain.commit(repo, None, flags))
    pending = staged.staged(repo, amend=git_flags.amend, tracked=git_flags.tracked)
    session = open_session(repo, say, model=model, language=language)
    inputs = session.inputs(
        pending, session.options(hint, count=1 if yes else _CANDIDATES, previous=previous, **wanted), quick=True
    )
    if not (previous or git_flags.tracked) and is_clearly_two(inputs.change):
        say("this looks like two unrelated changes; `commitwright split` can commit them separately")
    recent = RecentMessages(session, pending)
    attempt = Attempt(repo, git_flags, pending, inputs, partial(_write, session, recent), fresh)
    if keeps_message:
        offer = attempt.prepared()[0]
    elif yes:
        offer = _unattended(attempt)
    else:
        offer = _review(session, attempt, pending)
    offer = attempt.save(offer)
    if staged.staged(repo, amend=git_flags.amend, tracked=git_flags.tracked) != pending:
        if yes:
            raise CommitwrightError("the change was altered while its message was written; nothing was committed")
        say("the change was altered while you were reviewing its message")
        click.confirm("Commit it with this message all the same?", abort=True, err=True)
    status = attempt.commit(offer)
    if status or offer.files[0].exists():
        again = shlex.quote(offer.files[0].as_posix()) + " --amend" * git_flags.amend + " --all" * git_flags.tracked
        say(f"nothing was committed. The message is kept: git commit --edit --file {again}")
        sys.exit(status)
    recent.forget(inputs)  # whoever undoes the commit may well want another message


def _write(session: Session, recent: RecentMessages, inputs: Inputs, fresh: bool) -> tuple[str, ...]:
    if not fresh and (kept := recent.find(inputs)):
        say(f"{REUSED}; --fresh asks for another")
        return say_notes(kept)
    with spinner(asking(session.model_name)):
        suggestion = session.suggest(inputs)
    recent.keep(inputs, suggestion)
    return say_notes(suggestion)


def _unattended(attempt: Attempt) -> Offer:
    for unused in attempt.for_other_changes()[0]:
        say(f"--yes leaves the message {unused.label} in {unused.files[0]}")
    offer = attempt.unattended()
    _say_source(attempt, offer, "using")
    return offer


def _review(session: Session, attempt: Attempt, pending: staged.Pending) -> Offer:
    offers = attempt.offers(say)
    for offer in offers[1:]:
        if offer.label:
            say(f"[o]ther has the message {offer.label}: {_first_line(offer)}")
    screen.show_change(attempt.repo, pending, "Amend" if attempt.flags.amend else "Commit")
    while True:
        _say_source(attempt, offers[0], "offering")
        screen.show_message(offers[0].text, f"Message, and {len(offers) - 1} more" if offers[1:] else "Message")
        answer = choose(_MENU)
        if answer == "accept":
            return offers[0]
        feedback = ask_for_feedback() if answer == "regenerate" else ""
        try:
            if answer == "edit":
                return attempt.edit(offers[0])
            if answer == "other":
                offers = _choose(offers)
            else:
                offers = distinct([*_regenerate(session, attempt, offers, feedback)[:_CANDIDATES], *offers])
        except CommitwrightError as error:
            say(str(error))


def _regenerate(session: Session, attempt: Attempt, offers: list[Offer], feedback: str) -> list[Offer]:
    if not feedback:
        seen = {offer.text for offer in offers}
        return [offer for offer in attempt.generate(fresh=True) if offer.text not in seen]
    if (
        not session.model_name
        or session.prompt_settings("commitwright", Options(feedback=feedback)).rendering != "chat"
    ):
        raise CommitwrightError("feedback needs a chat model: name one with --model, or edit the message")
    revised = attempt.revise(offers[0], session.typed_text(feedback))
    if all(offer.text == offers[0].text for offer in revised):
        raise CommitwrightError("the feedback led to no other message")
    own = {offer.text: offer for offer in offers if offer.label}
    return [own.get(offer.text, offer) for offer in revised]


def _say_source(attempt: Attempt, offer: Offer, verb: str) -> None:
    if offer.label:
        say(f"{verb} the message {offer.label}")
    if offer.files and not contains(offer.text, read_hint(attempt.inputs.options.hint).text):
        say("it is left as you wrote it, without the text of the hint")


def _choose(offers: list[Offer]) -> list[Offer]:
    screen.show_list([(_first_line(offer), offer.label and f"the message {offer.label}") for offer in offers])
    number = click.prompt("Which one?", type=click.IntRange(1, len(offers)), prompt_suffix=" ", err=True)
    return distinct([offers[number - 1], *offers])


def _first_line(offer: Offer) -> str:
    return printable(offer.text).strip().partition("\n")[0]
