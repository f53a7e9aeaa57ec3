"""What part of a past message can be learned from, and whether a person wrote it."""

import re

from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact

MAX_SUBJECT_CHARS = 1000

_REFERENCE = r"(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see):? )?(?:[\w.-]{1,40}/[\w.-]{1,40})?(?:#|gh-|!)\d+"
_REFERENCES = rf"{_REFERENCE}(?:,? {_REFERENCE}){{0,9}}"
_TRAILING = re.compile(rf"(?: ?\({_REFERENCES}\)|,? {_REFERENCES}| ?\[(?:skip[ -]ci|ci[ -]skip)\])\.?$", re.IGNORECASE)
_BOT = re.compile(
    r"\[bot\]|(?<![a-z])bot(?![a-z])|dependabot|renovate|greenkeeper|github[- ]actions|semantic-release|pre-commit-ci"
    r"|snyk-|imgbot|weblate|crowdin",
    re.IGNORECASE,
)


def subject_line(message: str) -> str:
    """The first line, without secrets and without trailing pull request numbers, which a diff cannot predict."""
    line = message.strip().partition("\n")[0]
    line = redact(" ".join(printable(line[: 2 * MAX_SUBJECT_CHARS]).split()))[:MAX_SUBJECT_CHARS]
    while (shorter := _TRAILING.sub("", line).rstrip()) not in (line, ""):
        line = shorter
    return line


def is_bot(author: str) -> bool:
    """Judges `Name <address>`; the domain is left out, since people work at companies named after their bots."""
    return _BOT.search(author.partition("@")[0]) is not None
