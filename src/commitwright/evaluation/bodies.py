"""The part of a whole message that is scored and judged: what an author wrote, less what tools and forges add."""

import re

from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact
from commitwright.conventions.message import subject_line
from commitwright.conventions.trailers import split_trailers

MAX_BODY_CHARS = 5000

_RULE_ABOVE_TRAILERS = re.compile(r"(?:\A|\n)-{3,}\Z")  # GitHub draws one in a squashed commit


def body_of(message: str) -> str:
    """What follows the first line, without secrets and without trailers, which hold names and addresses."""
    lines = [printable(line).rstrip() for line in message.strip().split("\n")[1:]]
    text = _RULE_ABOVE_TRAILERS.sub("", split_trailers("\n".join(lines))[0].rstrip())
    return redact(text[: 2 * MAX_BODY_CHARS])[:MAX_BODY_CHARS].strip("\n")


def joined(subject: str, body: str) -> str:
    return f"{subject}\n\n{body}" if body else subject


def own_words(message: str) -> str:
    """The whole message, without trailers and without a pull request's number."""
    return joined(subject_line(message), body_of(message))
