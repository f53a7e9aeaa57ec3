"""`commitwright commit`"""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from commitwright.cli import options, say
from commitwright.cli.desk import Desk, here, open_desk, own_words
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain, staged
from commitwright.git.repo import Repo
from commitwright.store import fingerprint
from commitwright.systems.case import Case

_CANDIDATES = 3
_TAKE_A_VALUE = ("--author", "--date", "--cleanup", "--trailer")
# These would bring their own message, or commit something other than what the message describes.
_CONFLICTING = (
    *("--message", "--file", "--reuse-message", "--reedit-message", "--fixup", "--squash", "--template"),
    *("--include", "--only", "--patch", "--interactive", "--pathspec-from-file"),
)


@click.command("commit")
@options.writing
@click.option("-y", "--yes", is_flag=True, help="Commit with the first message, without asking.")
@click.argument("flags", nargs=-1, metavar="[-- GIT_FLAGS...]")
def command(model: str | None, language: str | None, hint: str, body: bool, yes: bool, flags: tuple[str, ...]) -> None:
    """Review a message for the staged change, then commit.

    Flags after -- go to `git commit`. Nothing is staged or pushed.
    """
    repo = here()
    amend, tracked = _read_flags(flags)
    pending = staged.staged(repo, amend=amend, tracked=tracked)
    desk = open_desk(repo, model=model, language=language)
    kept = repo.common_dir / "commitwright" / "messages" / f"{fingerprint(pending.base, pending.patch)[:12]}.txt"
    kept.parent.mkdir(parents=True, exist_ok=True)
    case = desk.case(pending, desk.wishes(hint, body=body, count=1 if yes else _CANDIDATES))
    if kept.exists() and not hint:
        say("offering the message kept from the last try at this change")
        messages = [_read(kept)]
    else:
        messages = desk.write(case)[: case.wishes.count]
    message = messages[0] if yes else _review(repo, desk, case, messages, kept)
    if staged.staged(repo, amend=amend, tracked=tracked) != pending:
        say("the change was altered while you were reviewing its message")
        click.confirm("Commit it with this message all the same?", abort=True, err=True)
    kept.write_text(f"{message}\n", encoding="utf-8", errors="surrogateescape")
    if status := porcelain.commit(kept, flags):
        say(f"nothing was committed. The message is kept: git commit --edit --file '{kept}'")
        sys.exit(status)
    kept.unlink(missing_ok=True)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="surrogateescape").strip()


def _read_flags(flags: Sequence[str]) -> tuple[bool, bool]:
    """Whether they amend, and whether they commit every tracked file."""
    amend = tracked = False
    rest = iter(flags)
    for flag in rest:
        name = flag.partition("=")[0]
        letters = re.split("[Su]", flag)[0] if not flag.startswith("--") else ""  # -S and -u run on into a value
        abbreviates = flag.startswith("--") and any(option.startswith(name) for option in _CONFLICTING)
        if not flag.startswith("-") or abbreviates or set(letters) & set("mFCctiop"):
            raise CommitwrightError(
                f"'{flag}' would change the message or the files: stage what you want, and leave it out"
            )
        amend |= len(flag) > 3 and "--amend".startswith(flag)
        tracked |= flag == "--all" or "a" in letters
        if any(option.startswith(flag) for option in _TAKE_A_VALUE):
            next(rest, None)
    return amend, tracked


def _review(repo: Repo, desk: Desk, case: Case, messages: list[str], kept: Path) -> str:
    while True:
        click.echo(f"\n{messages[0]}\n", err=True)
        question = "[a]ccept, [e]dit, [o]ther, [r]egenerate, [c]ancel"
        answer = _ask(question, "a").lower()[:1]
        if answer in ("a", "y"):
            return messages[0]
        if answer in ("c", "n", "q"):
            raise CommitwrightError("cancelled; nothing was committed")
        try:
            if answer == "e":
                kept.write_text(f"{messages[0]}\n", encoding="utf-8", errors="surrogateescape")
                porcelain.edit(repo, kept)
                if not (edited := _read(kept)):
                    kept.unlink()
                    raise CommitwrightError("the edited message is empty")
                return edited
            if answer == "o":
                messages = _choose(messages)
            elif answer == "r":
                wishes = replace(case.wishes, feedback=own_words(_ask("What should be different?", "")))
                fresh = desk.write(replace(case, wishes=wishes))
                unseen = [message for message in fresh if wishes.feedback or message not in messages]
                messages = list(dict.fromkeys([*unseen[:_CANDIDATES], *messages]))
        except CommitwrightError as error:
            say(str(error))


def _choose(messages: list[str]) -> list[str]:
    for number, message in enumerate(messages, 1):
        click.echo(f"{number}. {message.splitlines()[0]}", err=True)
    number = click.prompt("Which one?", type=click.IntRange(1, len(messages)), prompt_suffix=" ", err=True)
    return list(dict.fromkeys([messages[number - 1], *messages]))


def _ask(question: str, default: str) -> str:
    try:
        return str(click.prompt(question, default=default, show_default=bool(default), err=True)).strip()
    except click.Abort:
        advice = "" if sys.stdin.isatty() else "; without a terminal, pass --yes"
        raise CommitwrightError(f"nothing was committed{advice}") from None
