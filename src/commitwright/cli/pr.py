"""`commitwright pr`"""

import json
from pathlib import Path

import click

from commitwright.changes.diff import printable
from commitwright.cli import here, options, say
from commitwright.cli.spinner import asking, spinner
from commitwright.engine.pr.branch import is_excluded, read_branch
from commitwright.engine.pr.describe import describe, prompt_for
from commitwright.engine.pr.template import read_form
from commitwright.engine.session import Session, open_session
from commitwright.errors import CommitwrightError
from commitwright.git import forge, staged
from commitwright.git.repo import Repo


@click.command("pr")
@click.option("--base", metavar="BRANCH", help="The branch to merge into. By default, the remote's default branch.")
@click.option("--template", metavar="NAME", help="One of the repository's templates, a file, or 'none'.")
@options.model
@click.option("--hint", default="", metavar="TEXT", help="Why the change was made, which no diff shows.")
@click.option("--language", metavar="NAME", help="The description's language. Needs a model.")
@click.option(
    "--body-file",
    type=click.Path(dir_okay=False, allow_dash=True),
    help="Write the description to this file, and print only the title. With -, print only the description.",
)
@options.as_json
@click.option(
    "--show-prompt", "--dry-run", is_flag=True, help="Print exactly what a model would be sent, and send nothing."
)
def command(
    base: str | None,
    template: str | None,
    hint: str,
    body_file: str | None,
    as_json: bool,
    show_prompt: bool,
    **settings: str | None,
) -> None:
    """Print a pull request's title and description for this branch.

    It may be 250 commits ahead of its base. No forge is contacted.
    """
    repo = here()
    session = open_session(repo, say, **settings)
    target = forge.base_of(repo, staged.branch(repo), base)
    branch = read_branch(session, repo, target, hint)
    name, content = _template(repo, session, target, template)
    form = read_form(_text(name, content))
    if show_prompt:
        click.echo(prompt_for(branch, form))
        return
    with spinner(asking(session.model_name)):
        request = describe(branch, form)
    count = f"{len(branch.commits)} commit{'s' * (len(branch.commits) > 1)}"
    for note in (f"{count} against {target.name}" + f", with {name}" * bool(name), *request.notes):
        say(printable(note))
    if body_file and body_file != "-":
        Path(body_file).write_text(f"{request.body}\n", encoding="utf-8")
    if as_json:
        fields = {"title": request.title, "body": request.body, "base": target.name, "template": name}
        fields_and_doubts = {**fields, "sure": request.sure, "notes": request.notes, "model": session.model_name}
        click.echo(json.dumps(fields_and_doubts, indent=2, ensure_ascii=False))
    elif body_file == "-":
        click.echo(request.body)
    else:
        click.echo(request.title if body_file else f"{request.title}\n\n{request.body}")


def _template(repo: Repo, session: Session, base: forge.Base, wanted: str | None) -> tuple[str | None, bytes]:
    """A forge reads templates from the default branch. A project's first one may still be on this branch."""
    if wanted == "none":
        return None, b""
    if wanted and Path(wanted).is_file():
        with Path(wanted).open("rb") as stream:
            return wanted, stream.read(forge.MAX_TEMPLATE_BYTES + 1)
    found = forge.templates(repo, (forge.default_branch(repo) or base).revision) or forge.templates(repo, "HEAD")
    names = ", ".join(file.path for file in found)
    if wanted:
        matching = [file for file in found if wanted.lower() in _names_of(file.path.lower())]
        if not matching:
            raise CommitwrightError(f"there is no template '{wanted}'; the repository has {names or 'none'}")
        found = matching[:1]
    if not found:
        return None, b""
    if len(found) > 1 and not found[0].is_default:
        say(printable(f"no template is the default; choose one with --template: {names}"))
    elif session.model_name and is_excluded(session, found[0].path):
        say(printable(f"{found[0].path} is excluded, so it is not used with a model"))
    else:
        return found[0].path, forge.read_template(repo, found[0])
    return None, b""


def _names_of(path: str) -> tuple[str, str, str]:
    return path, Path(path).name, Path(path).stem


def _text(name: str | None, content: bytes) -> str:
    if len(content) > forge.MAX_TEMPLATE_BYTES:
        raise CommitwrightError(f"{name} is over the limit of {forge.MAX_TEMPLATE_BYTES:,} bytes: pass --template none")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise CommitwrightError(f"{name} is not UTF-8 text: save it as UTF-8, or pass --template none") from None
    if "\0" in text:
        raise CommitwrightError(f"{name} is not text: pass --template none")
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))
