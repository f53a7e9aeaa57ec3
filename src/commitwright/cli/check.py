"""`commitwright check`"""

import os
import re
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from commitwright.changes.diff import printable
from commitwright.cli import here, say
from commitwright.cli.verdict import Checker, rejects
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.linters import SCISSORS, Finding
from commitwright.conventions.linters.commitlint import Commitlint
from commitwright.conventions.message import subject_line
from commitwright.conventions.style import detect
from commitwright.engine.session import open_session
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.git.history import entries
from commitwright.git.repo import Repo
from commitwright.history.subjects import subjects
from commitwright.settings import TRACKED_FILE

_MAX_LENGTH = 100
_MAX_BYTES = 1 << 20
_CHECKED_KEYS = ("convention", "types", "scopes", "max_length")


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
        checker = _checker(repo, base)
        verdicts = {
            f"{entry.id[:8]} {subject_line(entry.message)[:60]!r}": checker.findings(_unix(entry.message), None)
            for entry in chosen
        }
    else:
        checker = _checker(repo, repo.resolve("HEAD"))
        verdicts = {str(file): _check_file(repo, checker, str(file))}
    for place, findings in verdicts.items():
        for finding in findings:
            click.echo(printable(f"{place}: {'' if finding.is_error else 'warning: '}{finding.text}"), err=True)
    if any(map(rejects, verdicts.values())):
        sys.exit(1)
    unenforced = [config for config in checker.configs if config.why_unenforced]
    if revisions or any(verdicts.values()):
        for config in unenforced:
            say(printable(f"{config.file} is not enforced: {config.why_unenforced}"))
    if revisions and checker.configs:
        say(f"{len(verdicts)} checked; none rejected")
    elif revisions:
        say(f"{len(verdicts)} checked; all follow the {checker.style.convention} convention")


def _checker(repo: Repo, base: str | None) -> Checker:
    settings = open_session(repo, say).settings
    # What history happens to show is no reason to fail a build over a few characters.
    style = detect(subjects(repo, base), **{"max_length": _MAX_LENGTH, **settings.style, "type_synonyms": False})
    if "types" not in settings.style:
        style = replace(style, types=tuple(dict.fromkeys((*style.types, *CONVENTIONS[style.convention].TOOL_TYPES))))
    linters = [config for config in settings.linters if config.linter or config.why_unenforced]
    return Checker(style, linters, advise=TRACKED_FILE in map(settings.origins.get, _CHECKED_KEYS))


def _check_file(repo: Repo, checker: Checker, file: str) -> list[Finding]:
    """Where git may keep the lines that look like comments, a message passes if it does with them or without."""
    text = _unix(_read(file))
    if file == "-" and any(isinstance(config.linter, Commitlint) for config in checker.configs):
        return checker.findings(text, None)  # commitlint strips comments only from a file
    mark = repo.ask("config", "core.commentChar") or "#"
    found = checker.findings(text, mark, partial(porcelain.without_comments, repo))
    if rejects(found) and _may_keep_comments(repo, file):
        whole = re.split(rf"(?m)^\S+ {SCISSORS}", text)[0].strip()
        if whole.split() != porcelain.without_comments(repo, text).split():
            return checker.findings(whole, None)
    return found


def _may_keep_comments(repo: Repo, file: str) -> bool:
    """By default git strips them only after an editor. It tells a hook that there was none by `GIT_EDITOR=:`."""
    cleanup = repo.ask("config", "commit.cleanup") or "default"
    if file == "-" or cleanup not in ("default", "strip"):
        return True
    return cleanup == "default" and os.environ.get("GIT_EDITOR") == ":"


def _unix(text: str) -> str:
    return text.replace("\r\n", "\n")


def _read(file: str) -> str:
    with click.open_file(file, "rb") as stream:
        # `git commit -v` appends the whole diff, which is not part of the message.
        text: str = stream.read(_MAX_BYTES).decode("utf-8-sig", errors="replace")
    if "\0" in text[:200]:
        raise CommitwrightError(f"{file} is not UTF-8 text: save it as UTF-8")
    return text
