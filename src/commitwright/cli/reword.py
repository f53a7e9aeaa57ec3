"""`commitwright reword`"""

import json
import shutil
import sys
import textwrap
from dataclasses import replace
from itertools import zip_longest

import click

from commitwright.changes.diff import printable
from commitwright.cli import here, options, say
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

_ANSWERS = {"accept": "accept", "keep": "keep", "edit": "edit", "cancel": "cancel"}
_ANSWERS |= {"yes": "accept", "no": "keep", "quit": "cancel"}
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
    try:
        for proposal in proposals:
            if not as_json:
                click.echo(_shown(proposal), err=rewrites)
            if rewrites and (message := _unattended(repo, proposal) if yes else _review(repo, proposal)):
                messages[proposal.commit.id] = message
        if messages:
            copies = rewording.write_copies(repo, selection, messages)
    except CommitwrightError as error:
        raise CommitwrightError(f"{error}; nothing was changed") from None
    if copies:
        _finish(repo, selection, messages, copies)
    else:
        say("nothing was changed")
    unsure = sum(not one.sure and one.commit.id not in messages for one in proposals)
    if unsure and yes and rewrites:
        say(f"{unsure} kept, because the new message was unsure: review without --yes, or name a capable --model")
    if as_json:
        click.echo(json.dumps(_described(selection, proposals, messages, copies), indent=2))


def _proposals(repo: Repo, session: Session, selection: Selection, always: bool, dry_run: bool) -> list[Proposal]:
    history, found = branch_history(session, repo, selection.base, selection.tip), []
    for commit in selection.commits:
        if not dry_run and (edited := EditedMessages(repo).read(commit.id)):
            # It may be an edit that its author gave up, so only a review uses it.
            found.append(Proposal(commit, _EDITED, edited, sure=False))
            continue
        try:
            found.append(propose(repo, history, selection, commit, always=always, dry_run=dry_run))
        except CommitwrightError as error:
            raise CommitwrightError(f"at {commit.id[:8]}: {error}; nothing was changed") from None
    return found


def _unattended(repo: Repo, proposal: Proposal) -> str | None:
    return through_hooks(repo, proposal.commit, proposal.message) if proposal.message and proposal.sure else None


def _review(repo: Repo, proposal: Proposal) -> str | None:
    """The message that the user and their hooks accept. None keeps the old one."""
    commit, message = proposal.commit, proposal.message
    default = "a" if proposal.sure or proposal.reason == _EDITED else "k"
    while message:
        typed = _ask("[a]ccept, [k]eep the old one, [e]dit, [c]ancel", default)
        answer = next((meaning for word, meaning in _ANSWERS.items() if word.startswith(typed)), None)
        if answer == "cancel":
            raise CommitwrightError("cancelled")
        if answer == "keep":
            break
        try:
            if answer == "edit":
                message = EditedMessages(repo).edit(commit.id, message)
            if not answer:
                say("answer with one of the letters")
            elif message.strip():
                return through_hooks(repo, commit, message)
            else:
                break
        except CommitwrightError as error:
            say(str(error))
            click.echo(_shown(replace(proposal, message=message)), err=True)
            default = "e"
    return None


def _ask(question: str, default: str) -> str:
    try:
        return str(click.prompt(question, default=default, err=True)).strip().lower() or default
    except click.Abort:
        raise CommitwrightError("cancelled" if sys.stdin.isatty() else "without a terminal, pass --yes") from None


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


def _shown(proposal: Proposal) -> str:
    """Old beside new where both fit the terminal, and otherwise one below the other."""
    old, name = _lines(proposal.commit.message), proposal.commit.id[:8]
    if proposal.message is None:
        return f"{name} stays ({proposal.reason}): {old[0]}\n"
    label = "new" if proposal.sure or proposal.reason == _EDITED else "new, unsure"
    left, right = ["old", "", *old], [label, "", *_lines(proposal.message)]
    width = max(map(len, left))
    if width + len(_GUTTER) + max(map(len, right)) + 2 <= shutil.get_terminal_size().columns:
        rows = [f"{one:{width}}{_GUTTER}{other}".rstrip() for one, other in zip_longest(left, right, fillvalue="")]
        del rows[1]
    else:
        rows = [row for title, _, *text in (left, right) for row in (f"{title}:", *(f"  {one}" for one in text))]
    table = textwrap.indent("\n".join(map(str.rstrip, [*rows, *proposal.notes])), "  ")
    return f"{name}: {printable(proposal.reason)}\n{table}\n"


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
