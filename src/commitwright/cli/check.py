"""`commitwright check`"""

import sys
from pathlib import Path

import click

from commitwright.changes.diff import printable
from commitwright.cli import say
from commitwright.cli.desk import here, open_desk
from commitwright.conventions.check import problems
from commitwright.conventions.message import subject_line
from commitwright.conventions.style import detect
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.git.history import entries
from commitwright.history.past import subjects

_MAX_LENGTH = 100
_MAX_BYTES = 1 << 20


@click.command("check")
@click.argument("file", required=False)
@click.option("--range", "revisions", metavar="A..B", help="Check these commits' messages, or a single commit's.")
def command(file: str | None, revisions: str | None) -> None:
    """Check messages against the convention.

    Takes a message FILE (- is stdin) or a range. Exits 1 on a violation.
    """
    if file and ".." in file and not revisions and not Path(file).exists():
        file, revisions = None, file
    if bool(file) == bool(revisions):
        raise click.UsageError("give either a FILE or --range")
    repo = here()
    if revisions:
        base, tip = staged.ends(repo, revisions)
        chosen = entries(repo, "--no-merges", tip, *([f"^{base}"] if base else []))
        messages = {f"{entry.id[:8]} {subject_line(entry.message)[:60]!r}": entry.message for entry in chosen}
    else:
        base = repo.resolve("HEAD")
        messages = {str(file): porcelain.without_comments(repo, _read(str(file)))}
    # What history happens to show is no reason to fail a build over a few characters.
    style = detect(subjects(repo, base), **{"max_length": _MAX_LENGTH, **open_desk(repo).settings.style})
    found = [f"{place}: {problem}" for place, message in messages.items() for problem in problems(message, style)]
    for line in found:
        click.echo(printable(line), err=True)
    if found:
        sys.exit(1)
    if revisions:
        say(f"{len(messages)} checked; all follow the {style.convention} convention")


def _read(file: str) -> str:
    with click.open_file(file, "rb") as stream:
        # `git commit -v` appends the whole diff, which is not part of the message.
        text: str = stream.read(_MAX_BYTES).decode("utf-8-sig", errors="replace")
    if "\0" in text[:200]:
        raise CommitwrightError(f"{file} is not UTF-8 text: save it as UTF-8")
    return text
