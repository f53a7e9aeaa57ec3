"""`commitwright suggest`"""

import json
import sys
from typing import IO, Any

import click

from commitwright.changes.diff import as_git_wrote, printable
from commitwright.cli import options
from commitwright.cli.desk import Desk, here, open_desk
from commitwright.errors import CommitwrightError
from commitwright.git import staged
from commitwright.git.history import MAX_PATCH_BYTES
from commitwright.git.message_file import commit_encoding, encode
from commitwright.git.prepared import message_of
from commitwright.git.repo import Repo
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case
from commitwright.systems.draft.author import with_own_words

_SYSTEMS = [name for name, system in SYSTEMS.items() if not (system.filters_pool or system.checkpoint)]


@click.command("suggest")
@options.writing
@click.option("-n", "--count", type=click.IntRange(1, 10), default=1, help="How many candidates to print.")
@options.as_json
@click.option("--amend", is_flag=True, help="Describe the last commit together with what is staged.")
@click.option("--range", "revisions", metavar="A..B", help="Describe these commits as one, or a single commit.")
@click.option("--diff", type=click.File("rb"), help="Describe the diff in this file; - is stdin.")
@click.option("--show-prompt", is_flag=True, help="Print exactly what a model would be sent, and send nothing.")
@click.option("--system", type=click.Choice(_SYSTEMS), help="Use this method instead of the best one.")
@click.option("--build", metavar="FOLDER", help="The pipeline's data/CORPUS folder, for nngen, rag and arc_pr.")
def command(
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
    repo, pending = _pending(amend, revisions, diff)
    desk = open_desk(repo, model=rest.pop("model"), language=rest.pop("language"), build=rest.pop("build"))
    previous = message_of(repo, "HEAD") if repo and amend else ""
    case = desk.case(pending, desk.wishes(**rest, previous=previous))
    if system or show_prompt:
        from commitwright.cli.named_system import by_system

        case, messages = by_system(desk, system or "commitwright", case, show_prompt)
        if system and not show_prompt and SYSTEMS[system].module not in ("draft", "commitwright"):
            messages = [with_own_words(message, case) for message in messages]
    else:
        messages = desk.write(case)
    messages = messages[: case.wishes.count]
    text = ("\n---\n" if any("\n" in message for message in messages) else "\n").join(messages)
    if as_json and not show_prompt:
        text = json.dumps(_described(desk, system, case, messages), indent=2, ensure_ascii=False)
    if repo and amend and not (as_json or show_prompt or sys.stdout.isatty()):
        click.echo(encode(text, commit_encoding(repo)))  # for `git commit --amend -F -`
    else:
        click.echo(printable(text.encode(errors="replace").decode()) if amend else text)


def _pending(amend: bool, revisions: str | None, diff: IO[bytes] | None) -> tuple[Repo | None, staged.Pending]:
    if diff is None:
        repo = here()
        return repo, staged.between(repo, revisions) if revisions else staged.staged(repo, amend=amend)
    patch = as_git_wrote(staged.decoded(diff.read(MAX_PATCH_BYTES + 1)))
    try:
        repo = here()
    except CommitwrightError:
        return None, staged.Pending(patch, None)
    return repo, staged.Pending(patch, repo.resolve("HEAD"))


def _described(desk: Desk, system: str | None, case: Case, messages: list[str]) -> dict[str, Any]:
    context = case.context
    precedents = [
        {"commit": item.commit, "message": item.message, "found_by": reason}
        for reason, items in (("similar change", context.similar), ("same files", context.same_files))
        for item in items
    ]
    if case.example:
        precedents = [{"commit": case.example.id, "message": case.example.message, "found_by": "corpus"}]
    return {
        "message": messages[0],
        "candidates": messages,
        "system": system or ("commitwright" if desk.model_name else "draft"),
        "model": desk.model_name,
        "convention": case.convention,
        "precedents": precedents,
    }
