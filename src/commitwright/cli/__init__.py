"""The `commitwright` command. Each subcommand is a module, imported only when it runs."""

import io
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from commitwright.errors import CommitwrightError

if TYPE_CHECKING:
    from commitwright.engine.suggestion import Suggestion
    from commitwright.git.repo import Repo

_COMMANDS = (
    "setup",
    "suggest",
    "commit",
    "split",
    "reword",
    "pr",
    "hook",
    "init",
    "check",
    "eval",
    "tune",
    "study",
    "doctor",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"{__name__}.{cmd_name}").command if cmd_name in _COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (CommitwrightError, OSError) as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="commitwright")
def main() -> None:
    """Writes commit messages in your repository's own style."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows gives a pipe a legacy code page and CRLF, but git and editors read UTF-8.
        sys.stdout.reconfigure(encoding=None if sys.stdout.isatty() else "utf-8", errors="replace", newline="\n")


def here() -> "Repo":
    from commitwright.git.staged import open_repo

    return open_repo(Path.cwd())


def say_notes(suggestion: "Suggestion") -> tuple[str, ...]:
    """Gives its messages."""
    for note in suggestion.notes:
        say(note)
    return suggestion.messages


def say(note: str) -> None:
    """Everything but the result goes to stderr."""
    click.echo(f"commitwright: {note}", err=True)
