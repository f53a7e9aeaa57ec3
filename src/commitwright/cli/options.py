"""Options that several commands share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

model = click.option(
    "--model",
    metavar="NAME",
    shell_complete=lambda context, option, typed: [name for name in ("local", "none") if name.startswith(typed)],
    help="The model that writes. It is PROVIDER:NAME, such as anthropic:NAME or ollama:NAME; 'command:COMMAND LINE';"
    " local; local:HUB_ID_OR_FOLDER; or a name at OPENAI_BASE_URL."
    " Without one, or with 'none', the draft is written and nothing leaves the machine.",
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")

tracked = click.option("-a", "--all", "tracked", is_flag=True, help="Take every changed tracked file, staged or not.")
fresh = click.option("--fresh", is_flag=True, help="Ask for a new message, even if one is kept from an aborted commit.")


def writing(command: Command) -> Command:
    for option in (
        click.option("--language", metavar="NAME", help="The message's language. Needs a model."),
        click.option("--scope", metavar="NAME", help="The scope or component to use; '' for none."),
        click.option("--type", default="", metavar="NAME", help="The type to use, such as fix."),
        click.option(
            "--body/--no-body", default=None, help="Write a body, or none. By default a model follows your habit."
        ),
        click.option("--hint", default="", metavar="TEXT", help="Why the change was made, which no diff shows."),
        model,
    ):
        command = option(command)
    return command
