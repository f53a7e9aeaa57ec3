"""`commitwright suggest`"""

import json
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import click

from commitwright.changes.diff import printable
from commitwright.cli import options
from commitwright.cli.desk import Desk, here, open_desk
from commitwright.errors import CommitwrightError
from commitwright.git import staged
from commitwright.git.history import MAX_PATCH_BYTES
from commitwright.git.repo import Repo
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case
from commitwright.systems.model import Model
from commitwright.writers import is_local
from commitwright.writers.base import Rendering, Reply, Request


class _Shown(Exception):
    pass


class _Display:
    """Stands where a writer would, and prints the prompt instead of sending it."""

    identity, concurrency = "", 1

    def __init__(self, model: str | None) -> None:
        self.renderings: tuple[Rendering, ...] = ("completion",) if is_local(model or "") else ("chat",)

    def probe(self) -> str:
        return "sends nothing"

    def write(self, request: Request) -> Reply:
        click.echo(request.prompt)
        raise _Shown


@click.command("suggest")
@options.writing
@click.option("-n", "--count", type=click.IntRange(1, 10), default=1, help="How many candidates to print.")
@options.as_json
@click.option("--amend", is_flag=True, help="Describe the last commit together with what is staged.")
@click.option("--range", "revisions", metavar="A..B", help="Describe these commits as one, or a single commit.")
@click.option("--diff", type=click.File("rb"), help="Describe the diff in this file; - is stdin.")
@click.option("--show-prompt", is_flag=True, help="Print exactly what a model would be sent, and send nothing.")
@click.option("--system", type=click.Choice(list(SYSTEMS)), help="Use this method instead of the best one.")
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
    case = desk.case(pending, desk.wishes(**rest))
    try:
        if system or show_prompt:
            case, messages = _by_system(desk, system or "commitwright", case, show_prompt)
        else:
            messages = desk.write(case)
    except _Shown:
        return
    messages = messages[: case.wishes.count]
    if as_json:
        click.echo(json.dumps(_described(desk, system, case, messages), indent=2, ensure_ascii=False))
    else:
        click.echo(("\n---\n" if any("\n" in message for message in messages) else "\n").join(messages))


def _pending(amend: bool, revisions: str | None, diff: IO[bytes] | None) -> tuple[Repo | None, staged.Pending]:
    if diff is None:
        repo = here()
        return repo, staged.between(repo, revisions) if revisions else staged.staged(repo, amend=amend)
    patch = printable(staged.decoded(diff.read(MAX_PATCH_BYTES + 1)))
    try:
        repo = here()
    except CommitwrightError:
        return None, staged.Pending(patch, None)
    return repo, staged.Pending(patch, repo.resolve("HEAD"))


def _by_system(desk: Desk, system: str, case: Case, show_prompt: bool) -> tuple[Case, list[str]]:
    scored_with: dict[str, Any] = {}
    if SYSTEMS[system].example:
        from commitwright.systems.built import Build

        default = (desk.repo.path if desk.repo else Path()) / "data" / "self"
        build = Build(Path(desk.settings.get("build", default)).expanduser(), system)
        case, scored_with = build.complete(case), build.writer
    if not SYSTEMS[system].prompt:
        if show_prompt:
            raise CommitwrightError(f"{system} uses no model, so it has no prompt")
        return case, SYSTEMS[system].write(case)
    # A build may supply a local model. A hosted one has to be named by the user.
    name = desk.model_name or (scored_with["model"] if is_local(scored_with.get("model", "")) else None)
    if not (name or show_prompt):
        raise CommitwrightError(f"{system} needs a model: name one with --model")
    model: Model = desk.model(system, _Display(name) if show_prompt else desk.writer(name or ""), case.wishes)
    if scored_with.get("model") == name and scored_with:
        model = replace(model, **{key: scored_with[key] for key in ("template", "rendering", "diff_chars")})
    return case, desk.ask(system, case, model)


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
