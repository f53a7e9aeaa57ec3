"""`commitwright init`"""

import re

import click
from click.core import ParameterSource

from commitwright import disk
from commitwright.cli import here, say
from commitwright.conventions import CONVENTIONS
from commitwright.errors import CommitwrightError
from commitwright.settings import TRACKED_FILE
from commitwright.settings.files import read_text
from commitwright.settings.linters import read_linters

_CONVENTION_LINE = r"""(?mi)^[ \t]*convention[ \t]*=[ \t]*("[^"\n]*"|'[^'\n]*'|\S*)"""
_OTHER_KEYS = """
# types = ["feat", "fix", "docs"]
# scopes = ["api", "ui"]
# max_length = 72
# language = "German"
# exclude = ["vendor/", "*.snap"]
"""


@click.command("init")
@click.option("--convention", type=click.Choice(list(CONVENTIONS)), default="angular", show_default=True)
def command(convention: str) -> None:
    """Adopt a convention that the history does not show yet."""
    path = here().path / TRACKED_FILE
    line = f'convention = "{convention}"'
    text = read_text(path)
    stated = re.search(_CONVENTION_LINE, text)
    by_default = click.get_current_context().get_parameter_source("convention") is ParameterSource.DEFAULT
    if stated and by_default and stated[1].strip("\"'") != convention:
        raise CommitwrightError(f"{path} already has {stated[0].strip()}; pass --convention to replace it")
    disk.write(path, re.sub(_CONVENTION_LINE, line, text, count=1) if stated else f"{line}\n{text or _OTHER_KEYS}")
    say(f"wrote {line} to {path}; commit it so that the whole team gets the convention")
    for config in read_linters(path.parent, []):
        if config.linter or config.why_unenforced:
            say(f"`check` will still reject only what {config.file} does")
