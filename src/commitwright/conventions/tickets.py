"""Ticket ids such as ABC-12: where a history puts them, and which one a branch names."""

import re
from dataclasses import dataclass
from typing import Literal

from commitwright.patterns import lazy_regex

_NOT_PROJECTS = "UTF|SHA|ISO|CVE|RFC|PEP|ES|IE|HTTP|TLS|AES|GPT|GHSA|CWE"
TICKET = rf"(?<![A-Za-z0-9])(?!(?:{_NOT_PROJECTS})-)[A-Z][A-Z0-9]{{1,9}}-\d{{1,7}}(?![\dA-Za-z]|\.\d)"

Position = Literal["start", "scope", "subject", "end"]

_TICKET = lazy_regex(TICKET)
_MARKED = rf"[\[(]?{TICKET}[\])]?"
_POSITIONS: dict[Position, re.Pattern[str]] = {
    "start": lazy_regex(rf"^()({_MARKED}(?::| [-|])? +)(.+)"),
    "scope": lazy_regex(rf"^(\w+)(\({TICKET}\))(!?: .+)"),
    "subject": lazy_regex(rf"^([^:]{{1,60}}: |\W{{1,4}} |\[[^\]]{{1,60}}\] )({_MARKED}(?::| [-|])? +)(.+)"),
    "end": lazy_regex(rf"^(.+?)( (?:- )?(?:\[{TICKET}\]|\({TICKET}\))| (?:- )?{TICKET})()$"),
}
_NUMBERED = lazy_regex(r"(?P<before>\[#?|#)\d{2,7}(?P<after>\]?:? +)(?P<rest>.+)")

_MENTION = r"(?i)\b(?:from|since|by|after|before|until|like|unlike|than|not|as) $"


@dataclass(frozen=True)
class Placement:
    position: Position
    before: str
    after: str
    """The marks around the id, such as `[` and `] `."""
    project: str
    """Empty where tickets are plain numbers."""


def take_ticket(line: str) -> tuple[str, Placement | None]:
    """The line without its ticket, and how the ticket stood in it."""
    if "-" in line and _TICKET.search(line):
        for position, pattern in _POSITIONS.items():
            if found := pattern.match(line):
                before, ticket, after = re.split(f"({TICKET})", found[2])
                return found[1] + found[3], Placement(position, before, after, ticket.partition("-")[0])
    if found := _NUMBERED.match(line):
        return found["rest"], Placement("start", found["before"], found["after"], "")
    return line, None


def ticket_in_hint(hint: str, project: str) -> str:
    """The ticket that a hint is about. One that it only mentions, as in "broken since ABC-7", is not.

    Another project's id counts only as a tag at the start or in brackets, since a name such as COVID-19 looks the same.
    """
    for found in re.finditer(TICKET if project else r"(?<![\w/])#\d{2,7}\b", hint):
        before = hint[: found.start()]
        is_ours = not project or found[0].startswith(f"{project}-") or before[-1:] in ("", "(", "[")
        if is_ours and not re.search(_MENTION, before):
            return found[0]
    return ""


def without_tag(line: str, ticket: str) -> str:
    """Takes the ticket off either end of a sentence. Inside it, the ticket is one of its words and stays."""
    marked = rf"[\[(]?{re.escape(ticket)}\b[\])]?"
    start = rf"^(?:(?i:for|ticket|issue):? )?{marked}(?:[:,.]| [-|])?(?: +|$)"
    return re.sub(rf"{start}|(?:,| -| for)? {marked}(?=\.?$)", "", line)


def ticket_of(branch: str, project: str) -> str | None:
    """Branch names are often lower-cased, which is trusted only for the project that history uses."""
    if not project:
        number = re.search(r"(?:^|/)(?:[a-z]+[-_])?#?(\d{2,7})(?![\d.]|-\d\d-)(?:[-_/]|$)", branch)
        return number[1] if number else None
    found = re.search(TICKET, branch) or re.search(rf"(?<![a-z0-9]){re.escape(project)}-\d+", branch, re.IGNORECASE)
    return found[0].upper() if found else None
