"""The review screen: what is about to be committed, a message for it, and the question what to do."""

import re
import sys
import textwrap
from collections.abc import Sequence

import click

from commitwright.changes.diff import printable
from commitwright.cli.terminal import is_terminal, styled, symbols, width
from commitwright.git import staged
from commitwright.git.repo import Repo

_MAX_WIDTH = 80
_MOST_FILES = 6
_INDENT = "  "
_BARS = re.compile(r"(?<=\d )(\+*)(-*)$")


def show_change(repo: Repo, pending: staged.Pending, verb: str) -> None:
    """Only on a terminal."""
    if not is_terminal(sys.stderr):
        return
    *files, totals = printable(staged.summary(repo, pending, _width() - len(_INDENT), _MOST_FILES)).split("\n")
    branch = printable(staged.branch(repo))
    lines = ["", rule(f"{verb} on {branch}" if branch else verb)]
    for line in files:
        lines.append(
            _INDENT + _BARS.sub(lambda bars: styled(bars[1], fg="green") + styled(bars[2], fg="red"), line[1:])
        )
    lines += [styled(line, dim=True) for line in wrapped(totals.strip())]
    click.echo("\n".join(lines), err=True)


def show_message(message: str, title: str) -> None:
    """Long lines are folded on the screen only."""
    message = printable(message).rstrip()
    if not is_terminal(sys.stderr):
        click.echo(f"\n{message}\n", err=True)
        return
    subject, *body = message.split("\n")
    lines = [styled(line, bold=True) for line in wrapped(subject)]
    lines += [folded for line in body for folded in wrapped(line)]
    click.echo("\n".join(["", rule(printable(title)), "", *lines, "", rule("")]), err=True)


def show_list(entries: Sequence[tuple[str, str]]) -> None:
    """Numbers the entries. Each is a text and a remark, which may be empty."""
    for number, (text, remark) in enumerate(entries, 1):
        if is_terminal(sys.stderr):
            hanging = " " * len(f"{number}. ")
            lines = wrapped(f"{number}. {text}", hanging)
            lines += [styled(line, dim=True) for line in wrapped(hanging + remark, hanging) if remark]
        else:
            lines = [f"{number}. {text}" + (f"  ({remark})" if remark else "")]
        click.echo("\n".join(lines), err=True)


def menu(answers: Sequence[str]) -> str:
    """A prompt that offers each answer by its first letter. It leaves room for the default and for what is typed."""
    text = ", ".join(f"[{answer[0]}]{answer[1:]}" for answer in answers)
    if is_terminal(sys.stderr):
        text = textwrap.fill(text, max(_width() - len(" [a]: a"), 1), break_long_words=False)
    return re.sub(r"\[\w\]", lambda key: styled(key[0], fg="cyan", bold=True), text) if sys.stderr.isatty() else text


def _width() -> int:
    return min(width(sys.stderr), _MAX_WIDTH)


def rule(title: str) -> str:
    dash = symbols(sys.stderr, "─", "-")
    title = f" {title[: max(_width() - 6, 0)]} " if title else ""
    return styled(dash * 2, dim=True) + styled(title, fg="cyan") + styled(dash * (_width() - len(title) - 2), dim=True)


def wrapped(line: str, hanging: str = "") -> list[str]:
    room = max(width(sys.stderr), 2 * len(_INDENT + hanging))
    return textwrap.wrap(
        line, room, initial_indent=_INDENT, subsequent_indent=_INDENT + hanging, break_on_hyphens=False
    ) or [""]
