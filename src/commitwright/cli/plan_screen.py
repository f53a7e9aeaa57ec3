"""A plan of `split` on the review screen."""

import sys
from itertools import groupby

import click

from commitwright.changes.diff import printable
from commitwright.cli import screen
from commitwright.cli.terminal import is_terminal, styled, width
from commitwright.splitting.division import Division, Group, Plan
from commitwright.splitting.plan_text import as_text, described


def plain(plan: Plan, division: Division) -> str:
    return printable(as_text(plan, division)).rstrip()


def show_plan(plan: Plan, division: Division) -> None:
    if not is_terminal(sys.stderr):
        click.echo(f"\n{plain(plan, division)}\n", err=True)
        return
    lines = []
    for number, commit in enumerate(plan, 1):
        lines += ["", screen.rule(f"Commit {number} of {len(plan)}"), ""]
        subject, *body = printable(commit.message).split("\n")
        lines += [styled(line, bold=True) for line in screen.wrapped(subject)]
        lines += [folded for line in (*body, "") for folded in screen.wrapped(line)]
        lines += [styled(line, dim=True) for line in _listed(commit.hunks, division)]
    click.echo("\n".join([*lines, "", screen.rule("")]), err=True)


def _listed(hunks: Group, division: Division) -> list[str]:
    """A file takes one line, unless it is divided between commits."""
    rows = []
    for place, of_file in groupby(hunks, lambda hunk: hunk.place):
        siblings = list(of_file)
        first, last = division.numbers[siblings[0]], division.numbers[siblings[-1]]
        if first < last and len(siblings) == len(division.by_file[place]):
            file = siblings[0].file
            rows.append((f"{first}-{last}", f"{file.path} (+{file.additions} -{file.deletions})"))
        else:
            rows += [(str(division.numbers[hunk]), described(hunk)) for hunk in siblings]
    column = max(len(numbers) for numbers, _ in rows)
    return [_cut(printable(f"  {numbers:>{column}}  {text}")) for numbers, text in rows]


def _cut(line: str) -> str:
    room = width(sys.stderr)
    return line if len(line) <= room else f"{line[: max(room - len('...'), 0)]}..."
