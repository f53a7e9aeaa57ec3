"""Formats of a commit message's first line: one module each."""

from commitwright.conventions.angular import Angular
from commitwright.conventions.base import Convention
from commitwright.conventions.bracketed import Bracketed
from commitwright.conventions.component import Component
from commitwright.conventions.free import Free
from commitwright.conventions.gitmoji import Gitmoji
from commitwright.conventions.header import Header
from commitwright.conventions.verb_object import VerbObject

CONVENTIONS: dict[str, Convention] = {
    "angular": Angular(),
    "gitmoji": Gitmoji(),
    "component": Component(),
    "bracketed": Bracketed(),
    "verb-object": VerbObject(),
    "free": Free(),
}
"""A line that fits several belongs to the first."""


def split(line: str, convention: str) -> Header:
    """A line that does not follow the convention is all subject."""
    return CONVENTIONS[convention].parse(line) or Header("", "", line)
