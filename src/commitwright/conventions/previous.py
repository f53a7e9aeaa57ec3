"""A message that the commit already has, and the parts of it to keep when its first line is replaced."""

import re
from dataclasses import dataclass

from commitwright.conventions.hints import read_hint
from commitwright.conventions.trailers import ISSUE, announces_breaking, extend_body

_SQUASH = "Squashed commit of the following:"
_SQUASHED_MESSAGE = re.compile(r"(?:^ {4}.*\n*)+", re.MULTILINE)
_WORDED_BY_GIT = re.compile(
    r"Merge (?:branch|branches|tag|commit|remote-tracking|pull request|\S+ into) |(?:Revert|Reapply) \""
    r"|(?:fixup|squash|amend)! "
)
_BREAKING_MARK = rf"^(?:{ISSUE}: )?[^:]*[\w)]!: |💥|:boom:"
_LEADING_TAGS = rf"(?:(?:\[[^\]]+\]|\({ISSUE}\)|{ISSUE})(?::| [-|])? +)+"
_TRAILING_TAG = rf"(?: \[[^\]]+\]| \((?:\w+:? )?{ISSUE}(?:,? {ISSUE})*\))$"


@dataclass(frozen=True)
class Previous:
    subject: str = ""
    body: str = ""
    """With its trailers."""
    breaking: bool = False

    @property
    def worded_by_git(self) -> bool:
        """Git and other tools act on such a first line, as on `fixup! ...`, so it is not for us to replace."""
        return _WORDED_BY_GIT.match(self.subject) is not None


def read_previous(message: str) -> Previous:
    if not message:
        return Previous()
    if is_squash(message):
        return _squashed(message)
    subject, _, body = message.strip("\n").partition("\n")
    breaking = has_breaking_mark(subject) or read_hint(subject).breaking or announces_breaking(body)
    return Previous(subject, body.strip("\n"), breaking)


def is_squash(message: str) -> bool:
    return message.startswith(_SQUASH)


def has_breaking_mark(line: str) -> bool:
    return re.search(_BREAKING_MARK, line) is not None


def split_tags(line: str) -> tuple[str, str, str]:
    """The tags before a first line, such as `[ABC-12] `, the line itself, and those after it, such as ` (#34)`."""
    start = found.end() if (found := re.match(_LEADING_TAGS, line)) else 0
    end = len(line)
    while found := re.compile(_TRAILING_TAG).search(line, start, end):
        end = found.start()
    return line[:start], line[start:end], line[end:]


def _squashed(listing: str) -> Previous:
    """Git's indenting hides the trailers, so they are repeated, but for a Change-Id, which names one commit only."""
    messages = [read_previous(re.sub(r"(?m)^ {4}", "", text)) for text in _SQUASHED_MESSAGE.findall(listing)]
    trailers = [
        trailer
        for message in reversed(messages)
        for trailer in read_hint(message.body).trailers
        if not trailer.startswith("Change-Id:")
    ]
    return Previous("", extend_body("", [listing.strip("\n")], trailers), any(one.breaking for one in messages))
