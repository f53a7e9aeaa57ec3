"""What part of a past message can be learned from, and whether a person wrote it."""

import re

from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact
from commitwright.patterns import lazy_regex

MAX_SUBJECT_CHARS = 1000
MAX_BODY_CHARS = 10_000

_REFERENCE = r"(?:(?:fix(?:e[sd])?|close[sd]?|resolve[sd]?|refs?|see):? )?(?:[\w.-]{1,40}/[\w.-]{1,40})?(?:#|gh-|!)\d+"
_REFERENCES = rf"{_REFERENCE}(?:,? {_REFERENCE}){{0,9}}"
_TRAILING = lazy_regex(rf"(?: ?\({_REFERENCES}\)|,? {_REFERENCES}| ?\[(?:skip[ -]ci|ci[ -]skip)\])\.?$", re.IGNORECASE)
_TRAILER = (
    r"(?:(?:[a-z]+-)+(?:by|id|on|to|url|bug|also|result|submit|queue|trybot|review|session)|cc): "
    r"|\(cherry picked from |-{3,}$"
    r"|(?:[-*] )?(?:clos\w+|fix\w*|resolve[sd]?|refs?|references?|see|updates?|for"
    r"|pr|bug|issue|follow-up to|part of|related\w*(?: to)?)"
    r"(?: close)?:?(?:,? (?:and )?(?:\S*(?:#|gh-|trac-|!)\d+|(?-i:[A-Z]+)-\d+|https?://\S+|[0-9a-f]{7,40}))+\.?$"
)
_BOT = lazy_regex(
    r"\[bot\]|(?<![a-z])(?:ro)?bot(?![a-z])|dependabot|renovate|greenkeeper|github[- ]actions|semantic-release"
    r"|pre-commit-ci|snyk-|imgbot|weblate|crowdin",
    re.IGNORECASE,
)


def written_line(message: str) -> str:
    """The first line, without secrets."""
    line = message.strip().partition("\n")[0]
    return redact(" ".join(printable(line[: 2 * MAX_SUBJECT_CHARS]).split()))[:MAX_SUBJECT_CHARS]


def subject_line(message: str) -> str:
    """The `written_line` without trailing pull request numbers, which a diff cannot predict."""
    line = written_line(message)
    while (shorter := _TRAILING.sub("", line).rstrip()) not in (line, ""):
        line = shorter
    return line


def body_of(message: str) -> str:
    """The text below the first line, without secrets and without trailers such as `Signed-off-by` or `Closes #12`."""
    lines = printable(message.strip().partition("\n")[2][:MAX_BODY_CHARS]).split("\n")
    text = "\n".join(line.rstrip() for line in lines if not (line and is_trailer(line)))
    return redact(re.sub(r"\n{3,}", "\n\n", text).strip("\n")) if re.search(r"\w", text) else ""


def is_trailer(line: str) -> bool:
    """Whether it only credits a person or points to a ticket. A `BREAKING CHANGE` note is text."""
    return re.match(_TRAILER, line.strip(), re.IGNORECASE) is not None


def is_bot(author: str) -> bool:
    """Judges `Name <address>`; the domain is left out, since people work at companies named after their bots."""
    return _BOT.search(author.partition("@")[0]) is not None
