"""`commitwright reword`"""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest

import click

from commitwright.changes.diff import printable
from commitwright.cli import here, options, say, screen
from commitwright.cli.answers import choose
from commitwright.cli.spinner import asking, spinner
from commitwright.cli.terminal import is_terminal, styled, width
from commitwright.engine.branch_history import branch_history
from commitwright.engine.reword import Proposal, propose
from commitwright.engine.session import Session, open_session
from commitwright.errors import CommitwrightError
from commitwright.git import rewording
from commitwright.git.commit_object import signs_commits
from commitwright.git.edited_messages import EditedMessages
from commitwright.git.message_hooks import require_hook_command, through_hooks
from commitwright.git.repo import Repo
from commitwright.git.rewording import Selection

_MENU = ("accept", "keep the old one", "edit", "cancel")
_UNCHANGED = "nothing was changed"
_INDENT = "  "
_GUTTER = " | "
_EDITED = "you edited this message earlier"


@click.command("reword")
@click.argument("revisions", metavar="RANGE")
@options.model
@click.option("--language", metavar="NAME", help="The messages' language. Needs a model.")
@click.option("--all", "always", is_flag=True, help="Propose a new message for the good ones too.")
@click.option("--root", is_flag=True, help="Take the commit RANGE and all before it, down to the first.")
@click.option("--force", is_flag=True, help="Also reword commits that a remote branch has.")
@click.option("-y", "--yes", is_flag=True, help="Use every sure message without asking, and keep the other old ones.")
@click.option("--dry-run", is_flag=True, help="Show the new messages, and change nothing.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON. Changes nothing without --yes.")
@click.option("--show-prompt", is_flag=True, help="Print exactly what a model would be sent, and send nothing.")
def command(
    revisions: str,
    always: bool,
    root: bool,
    force: bool,
    yes: bool,
    dry_run: bool,
    as_json: bool,
    show_prompt: bool,
    **settings: str | None,
) -> None:
    """Write better messages for a branch's commits.

    RANGE is A..B, such as main..HEAD, or one commit. It may hold 100 commits. Only messages change.
    """
    repo = here()
    selection = rewording.select(repo, revisions, root=root, force=force)
    rewrites = not (dry_run or show_prompt) and (yes or not as_json)
    if rewrites:
        require_hook_command(repo)
    proposals = _proposals(repo, open_session(repo, say, **settings), selection, always, show_prompt)
    if show_prompt:
        click.echo("\n\n".join(f"=== {one.commit.id[:8]}\n{one.prompt}" for one in proposals if one.prompt))
        return
    messages: dict[str, str] = {}
    copies: dict[str, str] = {}
    for number, proposal in enumerate(proposals, 1):
        title = f"Commit {number} of {len(proposals)}"
        if not as_json and rewrites:
            _show(proposal, title)
        elif not as_json:
            click.echo(_plain(proposal))
        if rewrites and (message := _unattended(repo, proposal) if yes else _review(repo, proposal, title)):
            messages[proposal.commit.id] = message
    if messages:
        with _before_any_change():
            copies = rewording.write_copies(repo, selection, messages)
    if copies:
        _finish(repo, selection, messages, copies)
    else:
        say(_UNCHANGED)
    unsure = sum(not one.sure and one.commit.id not in messages for one in proposals)
    if unsure and yes and rewrites:
        say(f"{unsure} kept, because the new message was unsure: review without --yes, or name a capable --model")
    if as_json:
        click.echo(json.dumps(_described(selection, proposals, messages, copies), indent=2))


@contextmanager
def _before_any_change(where: str = "") -> Iterator[None]:
    try:
        yield
    except CommitwrightError as error:
        raise CommitwrightError(f"{where}{error}; {_UNCHANGED}") from None


def _proposals(repo: Repo, session: Session, selection: Selection, always: bool, dry_run: bool) -> list[Proposal]:
    history, found = branch_history(session, repo, selection.base, selection.tip), []
    for number, commit in enumerate(selection.commits, 1):
        if not dry_run and (edited := EditedMessages(repo).read(commit.id)):
            # It may be an edit that its author gave up, so only a review uses it.
            found.append(Proposal(commit, _EDITED, edited, sure=False))
            continue
        label = f"{asking(None if dry_run else session.model_name)} ({number} of {len(selection.commits)})"
        with _before_any_change(f"at {commit.id[:8]}: "), spinner(label):
            found.append(propose(repo, history, selection, commit, always=always, dry_run=dry_run))
    return found


def _unattended(repo: Repo, proposal: Proposal) -> str | None:
    with _before_any_change():
        return through_hooks(repo, proposal.commit, proposal.message) if proposal.message and proposal.sure else None


def _review(repo: Repo, proposal: Proposal, title: str) -> str | None:
    """The message that the user and their hooks accept. None keeps the old one."""
    commit, message = proposal.commit, proposal.message
    default = "accept" if _is_recommended(proposal) else "keep"
    while message and (answer := choose(_MENU, default, _UNCHANGED)) != "keep":
        try:
            if answer == "edit":
                message = EditedMessages(repo).edit(commit.id, message)
            return through_hooks(repo, commit, message) if message.strip() else None
        except CommitwrightError as error:
            say(str(error))
            _show(replace(proposal, message=message), title)
            default = "edit"
    return None


def _is_recommended(proposal: Proposal) -> bool:
    return proposal.sure or proposal.reason == _EDITED


def _finish(repo: Repo, selection: Selection, messages: dict[str, str], copies: dict[str, str]) -> None:
    # Said first, so that it is on the screen whenever the branch has moved.
    say(f"to undo: {rewording.undo_command(selection, copies)}")
    rewording.move_branch(repo, selection, copies)
    for commit in messages:
        EditedMessages(repo).remove(commit)
    say(f"reworded {len(messages)} of {len(selection.commits)} on {selection.branch}")
    if others := rewording.refs_with(repo, next(iter(copies)), "refs/heads", "refs/tags", "refs/remotes"):
        say(f"the old commits are still in {', '.join(others)}")
    commits = (*selection.commits, *selection.later)
    if any(commit.is_signed for commit in commits if commit.id in copies) and not signs_commits(repo):
        say("some old commits were signed and the new ones are not, because commit.gpgSign is off")


def _show(proposal: Proposal, title: str) -> None:
    if proposal.message is None or not is_terminal(sys.stderr):
        click.echo(_plain(proposal), err=True)
        return
    lines = ["", screen.rule(title), *(styled(line, dim=True) for line in screen.wrapped(_heading(proposal))), ""]
    subject = _lines(proposal.message)[0]
    for row in _comparison(proposal, width(sys.stderr)):
        if not row.endswith((_GUTTER + subject, _INDENT + subject)):
            lines += screen.wrapped(row, _INDENT)
        elif row == _INDENT + subject:
            lines += [styled(line, bold=True) for line in screen.wrapped(row, _INDENT)]
        else:
            lines.append(_INDENT + row.removesuffix(subject) + styled(subject, bold=True))
    click.echo("\n".join([*lines, "", screen.rule("")]), err=True)


def _plain(proposal: Proposal) -> str:
    if proposal.message is None:
        return f"{proposal.commit.id[:8]} stays ({proposal.reason}): {_lines(proposal.commit.message)[0]}\n"
    table = "\n".join(_comparison(proposal, shutil.get_terminal_size().columns))
    return f"{_heading(proposal)}\n{textwrap.indent(table, _INDENT)}\n"


def _heading(proposal: Proposal) -> str:
    return f"{proposal.commit.id[:8]}: {printable(proposal.reason)}"


def _comparison(proposal: Proposal, columns: int) -> list[str]:
    """Old beside new where both fit, and otherwise one below the other."""
    left = ["old", *_lines(proposal.commit.message)]
    right = ["new" if _is_recommended(proposal) else "new, unsure", *_lines(proposal.message or "")]
    column = max(map(len, left))
    if len(_INDENT) + column + len(_GUTTER) + max(map(len, right)) <= columns:
        rows = [f"{one:{column}}{_GUTTER}{other}" for one, other in zip_longest(left, right, fillvalue="")]
    else:
        rows = [row for title, *text in (left, right) for row in (f"{title}:", *(_INDENT + one for one in text))]
    return [row.rstrip() for row in (*rows, *proposal.notes)]


def _lines(message: str) -> list[str]:
    return printable(_valid(message)).expandtabs().strip("\n").split("\n")


def _valid(text: str) -> str:
    return text.encode(errors="replace").decode()


def _described(
    selection: Selection, proposals: list[Proposal], messages: dict[str, str], copies: dict[str, str]
) -> dict[str, object]:
    commits = [
        {
            "commit": one.commit.id,
            "old": _valid(one.commit.message).rstrip("\n"),
            "new": one.message and _valid(messages.get(one.commit.id, one.message)).rstrip("\n"),
            "reason": one.reason,
            "sure": one.sure,
            "notes": one.notes,
            "reworded": one.commit.id in messages,
            "new_commit": copies.get(one.commit.id),
        }
        for one in proposals
    ]
    undo = rewording.undo_command(selection, copies) if copies else None
    return {"branch": selection.branch, "commits": commits, "undo": undo}
