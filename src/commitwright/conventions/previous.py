"""A message that the commit already has, and the parts of it to keep when its first line is replaced."""

import re
from typing import NamedTuple

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.hints import read_hint
from commitwright.conventions.trailers import ISSUE, announces_breaking, extend_body
from commitwright.patterns import lazy_regex

_SQUASH = "Squashed commit of the following:"
_SQUASHED_MESSAGE = lazy_regex(r"(?:^ {4}.*\n*)+", re.MULTILINE)
_WORDED_BY_GIT = lazy_regex(
    r"Merge (?:branch|branches|tag|commit|remote-tracking|pull request|\S+ into) |(?:Revert|Reapply) \""
    r"|(?:fixup|squash|amend)! "
)
_BREAKING_MARK = rf"^(?:{ISSUE}: )?[^:]*[\w)]!: |💥|:boom:"
_LEADING_TAG = rf"(?:\[[^\]]+\]|\({ISSUE}\)|{ISSUE})(?::| [-|])? +"
_TRAILING_TAG = rf"(?: \[[^\]]+\]| \((?:\w+:? )?{ISSUE}(?:,? {ISSUE})*\))$"
_TAG = r"(?<![\w\]/])\[[^\[\]]*[A-Za-z][^\[\]]*\](?![\w(\[/])|\*\*\*\w+\*\*\*"
# A list item, an indented line, a trailer and a new sentence each start a body, even without a blank line.
_STARTS_BODY = r"[-*+] |\d+[.)] |\s|[\w-]+: |BREAKING|(?i:fix|close|resolve|ref)\w* #|[A-Z][a-z]*\b"
_UNFINISHED = r"(?:,|\b(?:a|an|the|and|or|of|to|in|on|for|from|with|by|when|that)) *$"
_MAX_SUBJECT_LINES = 3


class Previous(NamedTuple):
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
    subject, body = split_subject(message)
    subject = re.sub(r"\s*\n\s*", " ", subject)
    breaking = has_breaking_mark(subject) or read_hint(subject).breaking or announces_breaking(body)
    return Previous(subject, body.strip("\n"), breaking)


def split_subject(message: str) -> tuple[str, str]:
    """The subject with the lines that it wraps onto, and the rest."""
    lines = message.strip("\n").split("\n")
    count = 1
    while count < len(lines) and _continues(lines[count - 1], lines[count]):
        count += 1
    if count > _MAX_SUBJECT_LINES or _WORDED_BY_GIT.match(lines[0]):
        count = 1
    return "\n".join(lines[:count]), "\n".join(lines[count:])


def tags_in(line: str) -> list[str]:
    """Marks that tools act on wherever they stand, such as `[skip ci]` and `***NO_CI***`."""
    return re.findall(_TAG, line)


def is_squash(message: str) -> bool:
    return message.startswith(_SQUASH)


def has_breaking_mark(line: str) -> bool:
    return re.search(_BREAKING_MARK, line) is not None


def split_tags(line: str, convention: str) -> tuple[str, str, str]:
    """The tags before a first line, such as `[ABC-12] `, the line itself, and those after it, such as ` (#34)`.

    Brackets that are the convention's own prefix belong to the line.
    """
    start, own = 0, CONVENTIONS[convention]
    while found := re.compile(_LEADING_TAG).match(line, start):
        if own.TYPE_IS_AREA and line[start] == "[" and own.parse(line[start:]):
            break
        start = found.end()
    end = len(line)
    while found := re.compile(_TRAILING_TAG).search(line, start, end):
        end = found.start()
    return line[:start], line[start:end], line[end:]


def _continues(line: str, following: str) -> bool:
    if not following.strip() or line.rstrip().endswith((".", "!", "?", ":")):
        return False
    return bool(re.search(_UNFINISHED, line)) or not re.match(_STARTS_BODY, following)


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
