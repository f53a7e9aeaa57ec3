"""The trailers that end a message, and the references to tickets and commits in its text."""

import re
from collections.abc import Iterable

from commitwright.conventions.hedges import DENIAL
from commitwright.conventions.tickets import TICKET
from commitwright.patterns import lazy_regex

BREAKING = "BREAKING CHANGE"
ISSUE = rf"(?:(?:[\w.-]{{1,40}}/[\w.-]{{1,100}})?[#!]\d+\b|\bgh-\d+\b|{TICKET})"
URL = r"https?://[^\s<>]*[\w/=]"
COMMIT_ID = r"\b(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,64}\b"

_ADVISORY = r"\b(?:[A-Z]{2,10}-\d{4}-\d{3,}|(?i:cve)-\d{4}-\d+|CWE-\d+|GHSA(?:-\w{4}){3})\b"
_REFERENCE = f"{URL}|{_ADVISORY}|{ISSUE}|{COMMIT_ID}"
_GIT_TRAILER = lazy_regex(r"(?!https?:)[A-Za-z0-9][A-Za-z0-9-]* ?:|\(cherry picked from commit ")
_FOOTER = rf"{_GIT_TRAILER.pattern}|{BREAKING}:|[A-Za-z-]+ {ISSUE}"
_BREAKING = rf"(?m)^BREAKING[ -]CHANGES?:(?!{DENIAL})"


def references(text: str) -> list[str]:
    """Issue numbers, tickets, security advisories, links and commit ids."""
    return re.findall(_REFERENCE, text)


def announces_breaking(text: str) -> bool:
    return "BREAKING" in text and re.search(_BREAKING, text) is not None


def split_trailers(body: str) -> tuple[str, list[str]]:
    """The text, and the closing paragraphs that hold only trailers. Both are left as they were written."""
    paragraphs = body.strip("\n").split("\n\n")
    blocks: list[str] = []
    while paragraphs and _is_block(paragraphs[-1]):
        blocks.insert(0, paragraphs.pop())
    return "\n\n".join(paragraphs), blocks


def extend_body(body: str, paragraphs: Iterable[str], trailers: Iterable[str]) -> str:
    """Adds those that the body lacks, and changes no line of it.

    One line such as `Fixes #22` hides a whole paragraph of trailers from git, so such lines get their own before it.
    """
    text, blocks = split_trailers(body)
    for paragraph in paragraphs:
        if not contains(text, paragraph):
            text = _joined([text, paragraph])
    present = set(map(_line_key, body.split("\n")))
    new = [
        trailer
        for trailer in {_plain(trailer): trailer for trailer in trailers}.values()
        if not present.issuperset(map(_line_key, trailer.split("\n")))
    ]
    for_git = [trailer for trailer in new if _GIT_TRAILER.match(trailer)]
    others = sorted((trailer for trailer in new if trailer not in for_git), key=lambda one: not announces_breaking(one))
    last = [blocks.pop()] if blocks and _GIT_TRAILER.match(blocks[-1].rpartition("\n")[2]) else []
    return _joined([text, *blocks, "\n".join(others), "\n".join([*for_git, *last])])


def contains(text: str, words: str) -> bool:
    """Whether the words are in the text, whatever their case and wrapping."""
    return not words or re.search(rf"(?<!\w){re.escape(_plain(words))}(?!\w)", _plain(text)) is not None


def _is_block(paragraph: str) -> bool:
    lines = paragraph.strip("\n").split("\n")
    if announces_breaking(lines[0]) or any(line.startswith(("Signed-off-by: ", "Change-Id: ")) for line in lines):
        return True
    return bool(re.match(_FOOTER, lines[0])) and all(re.match(_FOOTER, line) or line[:1] in " \t" for line in lines)


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".")


def _line_key(line: str) -> tuple[bool, str]:
    """An indented copy of a trailer is only a quotation."""
    return line[:1].isspace(), _plain(line)


def _joined(paragraphs: Iterable[str]) -> str:
    return "\n\n".join(filter(None, paragraphs))
