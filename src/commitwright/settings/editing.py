"""Changes keys in the user's settings file, and keeps all else in it."""

import stat
from collections.abc import Mapping
from typing import Any

import tomlkit

from commitwright import disk
from commitwright.folders import user_file
from commitwright.settings.files import read_text, usual_spelling

_OWNER_ONLY = 0o600


def update_user_file(values: Mapping[str, Any]) -> None:
    """A table's keys are added to those that it has. A link, as into a repository of dotfiles, stays a link."""
    path = user_file().resolve()
    document = tomlkit.parse(read_text(path))
    for key, value in values.items():
        written = next((other for other in document if usual_spelling(other) == key), key)
        if isinstance(value, dict):
            if written not in document:
                document[written] = tomlkit.inline_table()  # a heading would capture the keys that are appended later
            document[written].update(value)
        else:
            document[written] = value
    newline = "\r\n" if path.exists() and b"\r\n" in path.read_bytes() else "\n"
    with disk.replacing(path) as partial:
        partial.touch(_OWNER_ONLY)
        partial.write_text(tomlkit.dumps(document), encoding="utf-8", newline=newline)
        if path.exists():
            partial.chmod(stat.S_IMODE(path.stat().st_mode))
