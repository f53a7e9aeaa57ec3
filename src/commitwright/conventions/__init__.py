"""Formats of a commit message's first line: one module each."""

from commitwright.conventions import angular, component, free, gitmoji, verb_object
from commitwright.conventions.header import Convention, Header

CONVENTIONS: dict[str, Convention] = {
    "angular": angular,
    "gitmoji": gitmoji,
    "component": component,
    "verb-object": verb_object,
    "free": free,
}
"""A line that fits several belongs to the first."""


def split(line: str, convention: str) -> Header:
    """A line that does not follow the convention is all subject."""
    return CONVENTIONS[convention].parse(line) or Header("", "", line)
