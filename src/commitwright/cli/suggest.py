"""`commitwright suggest`"""

import json
import sys
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from commitwright.cli import options, say, say_notes
from commitwright.engine.deadline import in_background
from commitwright.engine.limits import MAX_CANDIDATES
from commitwright.evaluation.systems import SYSTEMS
from commitwright.git import staged
from commitwright.git.history import MAX_PATCH_BYTES
from commitwright.git.repo import Repo

if TYPE_CHECKING:
    from commitwright.engine.inputs import Inputs
    from commitwright.engine.session import Session
    from commitwright.engine.suggestion import Suggestion


@click.command("suggest")
@options.writing
@click.option("-n", "--count", type=click.IntRange(1, MAX_CANDIDATES), default=1, help="How many candidates to print.")
@options.as_json
@options.tracked
@options.fresh
@click.option("--amend", is_flag=True, help="Describe the last commit together with what is staged.")
@click.option("--range", "revisions", metavar="A..B", help="Describe these commits as one, or a single commit.")
@click.option("--diff", type=click.File("rb"), help="Describe the diff in this file; - is stdin.")
@click.option("--show-prompt", is_flag=True, help="Print exactly what a model would be sent, and send nothing.")
@click.option("--system", type=click.Choice(list(SYSTEMS)), help="Use this method instead of the best one.")
@click.option("--build", metavar="FOLDER", help="The pipeline's data/CORPUS folder, for nngen, rag and arc_pr.")
def command(
    count: int,
    tracked: bool,
    fresh: bool,
    amend: bool,
    revisions: str | None,
    diff: IO[bytes] | None,
    show_prompt: bool,
    system: str | None,
    as_json: bool,
    **rest: Any,
) -> None:
    """Print a message for the staged change."""
    if amend + bool(revisions) + bool(diff) > 1:
        raise click.UsageError("give only one of --amend, --range and --diff")
    if tracked and (revisions or diff):
        raise click.UsageError("--all cannot go with --range or --diff")
    patch = diff.read(MAX_PATCH_BYTES + 1) if diff else None
    wait_for_git = in_background(lambda: _read_change(diff=patch, amend=amend, tracked=tracked, revisions=revisions))
    # These imports take longer than git does, so they hide the wait for it.
    from commitwright.changes.diff import printable
    from commitwright.cli.spinner import asking, spinner
    from commitwright.engine.recent import REUSED, RecentMessages
    from commitwright.engine.session import open_session

    repo, pending = wait_for_git()
    session = open_session(repo, say, model=rest.pop("model"), language=rest.pop("language"), build=rest.pop("build"))
    previous = ""
    if repo and amend:
        from commitwright.git.prepared import message_of

        previous = message_of(repo, "HEAD")
    quick = not (show_prompt or system or revisions)
    inputs = session.inputs(pending, session.options(**rest, count=count, previous=previous), quick=quick)
    if system:
        from commitwright.cli.system_option import suggest_with

        with spinner(asking(session.model_name)):
            inputs, suggestion = suggest_with(session, system, inputs, dry_run=show_prompt)
    elif show_prompt:
        suggestion = session.suggest(inputs, dry_run=True)
    elif not fresh and (kept := RecentMessages(session, pending).find(inputs)) and len(kept.messages) == count:
        say(f"{REUSED}; --fresh asks for another")
        suggestion = kept
    else:
        with spinner(asking(session.model_name)):
            suggestion = session.suggest(inputs)
    messages = [suggestion.prompt or ""] if show_prompt else list(say_notes(suggestion))
    text = ("\n---\n" if any("\n" in message for message in messages) else "\n").join(messages)
    if as_json and not show_prompt:
        text = json.dumps(_described(session, system, inputs, suggestion), indent=2, ensure_ascii=False)
    if repo and amend and not (as_json or show_prompt or sys.stdout.isatty()):
        from commitwright.git.message_file import commit_encoding, encode

        click.echo(encode(text, commit_encoding(repo)))  # for `git commit --amend -F -`
    else:
        click.echo(printable(text.encode(errors="replace").decode()) if amend else text)


def _read_change(**which: Any) -> tuple[Repo | None, staged.Pending]:
    repo, pending = staged.read_change(Path.cwd(), **which)
    if repo:
        staged.prefetch_context(repo, pending)
    return repo, pending


def _described(session: "Session", system: str | None, inputs: "Inputs", suggestion: "Suggestion") -> dict[str, Any]:
    context = inputs.context
    precedents = [
        {"commit": item.commit, "message": item.message, "found_by": reason}
        for reason, items in (("similar change", context.similar), ("same files", context.same_files))
        for item in items
    ]
    if inputs.example:
        precedents = [{"commit": inputs.example.id, "message": inputs.example.message, "found_by": "corpus"}]
    return {
        "message": suggestion.message,
        "candidates": suggestion.messages,
        "sure": suggestion.sure,
        "system": system or ("commitwright" if session.model_name else "draft"),
        "model": session.model_name,
        "convention": inputs.convention,
        "precedents": precedents,
    }
