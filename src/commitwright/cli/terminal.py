"""What the user's terminal can show."""

import os
from typing import Any, TextIO

import click

_USUAL_WIDTH = 80


def is_terminal(stream: TextIO) -> bool:
    return stream.isatty() and os.environ.get("TERM") != "dumb"


def width(stream: TextIO) -> int:
    try:
        return os.get_terminal_size(stream.fileno()).columns or _USUAL_WIDTH
    except OSError:
        return _USUAL_WIDTH


def symbols(stream: TextIO, preferred: str, in_ascii: str) -> str:
    return preferred if stream.encoding.lower().startswith("utf") else in_ascii


def styled(text: str, **style: Any) -> str:
    """Takes the arguments of `click.style`. `click.echo` drops the style again where the output is no terminal."""
    return text if os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" else click.style(text, **style)
