"""The questions of `setup`. Without a terminal, each names the flag that answers it."""

import sys
from collections.abc import Sequence

import click

_MAX_LISTED = 30


def at_terminal() -> bool:
    return sys.stdin.isatty()


def ask(question: str, flag: str, *, secret: bool = False, optional: bool = False) -> str:
    if not at_terminal():
        if optional:
            return ""
        raise click.UsageError(f"there is no terminal to ask on, so give {flag}")
    while True:
        answer = str(click.prompt(question, "", hide_input=secret, show_default=False, err=True)).strip()
        if answer or optional:
            return answer


def pick(question: str, flag: str, names: Sequence[str], labels: Sequence[str] = (), *, optional: bool = False) -> str:
    """One of the names, by its number, or else what was typed. There is no default, so Enter chooses nothing."""
    shown = (labels or names)[:_MAX_LISTED]
    if at_terminal():
        for number, label in enumerate(shown, 1):
            tell(f"  {number:2}  {label}")
        if len(names) > len(shown):
            tell(f"      and {len(names) - len(shown)} more, which `--list` prints")
    by_number = dict(zip(map(str, range(1, len(shown) + 1)), names, strict=False))
    while (answer := ask(question, flag, optional=optional)).isdigit() and by_number and answer not in by_number:
        tell(f"The numbers go from 1 to {len(shown)}.")
    return by_number.get(answer, answer)


def tell(text: str) -> None:
    click.echo(text, err=True)
