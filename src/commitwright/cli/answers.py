"""Asks what to do on a review screen."""

import sys
from collections.abc import Sequence

import click

from commitwright.cli import say, screen
from commitwright.errors import CommitwrightError

_SYNONYMS = (("yes", "accept"), ("no", "keep"), ("no", "cancel"), ("quit", "cancel"), ("regenerate", "feedback"))
_TAKE_FEEDBACK = ("regenerate", "feedback")


def choose(answers: Sequence[str], default: str = "", outcome: str = "nothing was committed") -> str:
    """Gives the first word of the chosen answer. To cancel is an error, which ends with the `outcome`."""
    offered = [answer.split()[0] for answer in answers]
    meanings = [*((word, word) for word in offered), *(pair for pair in _SYNONYMS if pair[1] in offered)]
    letter = (default or offered[0])[0]
    while True:
        typed = _ask(screen.menu(answers), letter, outcome).lower() or letter
        chosen = next((meaning for word, meaning in meanings if word.startswith(typed)), None)
        if chosen == "cancel":
            raise CommitwrightError(f"cancelled; {outcome}")
        if chosen:
            return chosen
        advice = "".join(f"; feedback comes after {word[0]}" for word in offered if word in _TAKE_FEEDBACK)
        say(f"answer with one of the letters{advice}")


def ask_for_feedback() -> str:
    return _ask("What should be different?", "", "nothing was committed")


def _ask(question: str, default: str, outcome: str) -> str:
    try:
        return str(click.prompt(question, default=default, show_default=bool(default), err=True)).strip()
    except click.Abort:
        click.echo(err=True)  # the question's line is still open
        advice = "" if sys.stdin.isatty() else "; without a terminal, pass --yes"
        raise CommitwrightError(f"{outcome}{advice}") from None
