"""The files in which a change seems to add a secret, for a warning before it is committed."""

from commitwright.changes.diff import Change, FileChange, printable
from commitwright.changes.secrets import adds_secret
from commitwright.patterns import lazy_regex

_MAX_CHARS = 1_000_000
"""How much is searched, so that a huge change is not held up. Files of secrets are found by name at any size."""
_NAMED = 3
_SAMPLE = lazy_regex(r"[._-](?:example|sample|template|dist)(?:\.|$)")


def secret_warning(change: Change) -> str | None:
    paths, room = [], _MAX_CHARS
    for file in (file for file in change if file.additions or file.status == "added"):
        if file.role == "secret" and not _SAMPLE.search(file.path):
            paths += [file.path] * bool(file.additions or file.kind == "binary")
        elif room > 0 and not file.by_tool:
            room -= len(file.raw)
            paths += [file.path] * _adds_secret(file)
    if not paths:
        return None
    more = f" and {len(paths) - _NAMED} more" if len(paths) > _NAMED else ""
    return f"the change seems to hold a secret in {', '.join(paths[:_NAMED])}{more}; check before you commit it"


def _adds_secret(file: FileChange) -> bool:
    return adds_secret(printable(file.raw), file.path, printable(file.whole))
