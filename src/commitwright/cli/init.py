"""`commitwright init`"""

import re

import click

from commitwright import disk
from commitwright.cli import here, say
from commitwright.conventions import CONVENTIONS
from commitwright.settings import TRACKED_FILE
from commitwright.settings.files import read_text
from commitwright.settings.linters import read_linters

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
    updated, found = re.subn(r"""(?mi)^[ \t]*convention[ \t]*=[ \t]*(?:"[^"\n]*"|'[^'\n]*'|\S*)""", line, text, count=1)
    disk.write(path, updated if found else f"{line}\n{text or _OTHER_KEYS}")
    say(f"wrote {path}; commit it so that the whole team gets the convention")
    for config in read_linters(path.parent, []):
        if config.linter or config.why_unenforced:
            say(f"`check` will still reject only what {config.file} does")
