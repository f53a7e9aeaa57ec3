"""Prints docs/reference.md, from the commands' own help."""

from collections.abc import Iterator

import click

from commitwright.cli import main

_INTRODUCTION = """# Command reference

`make docs` writes this page from `--help`. [The command](command.md) and [Studies](study.md) explain their use."""


def sections(command: click.Command, name: str, parent: click.Context | None = None) -> Iterator[str]:
    context = command.make_context(name, [], parent, resilient_parsing=True, terminal_width=100)
    yield f"## {context.command_path}\n\n```text\n{context.get_help()}\n```"
    if isinstance(command, click.Group):
        for word in command.list_commands(context):
            if (inner := command.get_command(context, word)) and not inner.hidden:
                yield from sections(inner, word, context)


if __name__ == "__main__":
    print(_INTRODUCTION, *sections(main, "commitwright"), sep="\n\n")
