"""Splits a message into the parts that commitlint's rules speak of, where its parser would."""

import re
from collections.abc import Mapping
from typing import Any

from commitwright.conventions.linters import drop_comments
from commitwright.patterns import lazy_regex

DEFAULT_OPTIONS: dict[str, Any] = {
    "headerPattern": r"^(\w*)(?:\((.*)\))?: (.*)$",
    "headerCorrespondence": ["type", "scope", "subject"],
    "noteKeywords": ["BREAKING CHANGE"],
    "issuePrefixes": ["#"],
    "referenceActions": ["close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved"],
}
URL = lazy_regex(r"\bhttps?://\S")

_NAMED_GROUP = lazy_regex(r"\(\?<(?=\w)")


def split(message: str, comment: str | None, options: Mapping[str, Any]) -> dict[str, str]:
    """A part that the message lacks is empty. `references` holds the lines that mention an issue."""
    text = message.strip("\n")
    text = drop_comments(text, comment) if comment else text
    header, *lines = [line for line in text.split("\n") if not line.lstrip().startswith("gpg:")] or [""]
    note = re.compile(rf"[\s|*]*(?:{_any_of(options['noteKeywords'])})[:\s]", re.IGNORECASE)
    references = [line for line in (header, *lines) if _mentions_issue(line, options)]
    footer = next((n for n, line in enumerate(lines) if note.match(line) or line in references), len(lines))
    return {
        **dict.fromkeys(("type", "scope", "subject"), ""),
        **_header_parts(header, options),
        "message": message,
        "header": header,
        "body": "\n".join(lines[:footer]).strip("\n"),
        "footer": "\n".join(lines[footer:]).strip("\n"),
        "references": "\n".join(references),
    }


def code_units(text: str) -> str:
    """The text as JavaScript counts and matches it, with two characters for most emoji."""
    return "".join(map(chr, memoryview(text.encode("utf-16", "surrogatepass")).cast("H")[1:]))


def _header_parts(header: str, options: Mapping[str, Any]) -> dict[str, str]:
    pattern = _NAMED_GROUP.sub("(?P<", code_units(options["headerPattern"]))
    if not (found := re.search(pattern, code_units(header), re.ASCII)):
        return {}
    names = options["headerCorrespondence"]
    groups = found.groupdict() or dict(zip(names, found.groups(), strict=False))
    return {name: (groups.get(name) or "").encode("utf-16", "surrogatepass").decode("utf-16") for name in names}


def _mentions_issue(line: str, options: Mapping[str, Any]) -> bool:
    """In a line with a word such as "fixes", only what follows that word counts. A URL hides an issue."""
    action = _any_of(options["referenceActions"])
    clauses = re.findall(rf"(?:{action})\s+(.*?)(?={action}|$)", line, re.IGNORECASE) or [line]
    issue = re.compile(rf"(?:{_any_of(options['issuePrefixes'])})[\w-]+(?![^\s,;)\]])", re.IGNORECASE | re.ASCII)
    return any(issue.search(clause) and not URL.search(clause) for clause in clauses)


def _any_of(words: list[str]) -> str:
    return "|".join(re.escape(word.strip()) for word in words)
