"""Recognises first lines that only hold a place, such as "wip" and "more fixes"."""

import re

from commitwright.changes.words import words
from commitwright.conventions import angular
from commitwright.conventions.previous import split_tags
from commitwright.conventions.trailers import references
from commitwright.patterns import lazy_regex

_MARK = r"(?:wip|work in progress)"
_UNFINISHED = lazy_regex(rf"(?i)^(?:[\[(]{_MARK}[\])]|{_MARK}(?=$|[\s:,.!]))[\s:,.!-]*|\s*[\[(]{_MARK}[\])]| wip$")
_VAGUE = """
again asdf blah checkpoint etc foo misc oops progress qwerty stuff temp thing things tmp ugh various whoops wip work
working
"""
_GENERAL = """
add added address addressed after all an and another apply at attempt bit bug bugfix bugs change changed changes clean
cleanup code comment comments commit done edit edits feedback few file files final finally fix fixed fixes fixing
fixup for from hopefully improve improvement improvements in is issue issues it last little maybe minor more new nit
nits now of ok on one please pr quick really refactor refactoring review save small some start started still
suggestion suggestions the this to try trying tweak tweaks up update updated updates with works
"""
_VAGUE_WORDS = frozenset(_VAGUE.split())
_APOLOGY = re.compile(r"(?i)(?:(?:wh)?oo+ps|ugh|argh|forgot (?:to|the|an?))\b(?!:)")
_EMPTY_WORDS = _VAGUE_WORDS | frozenset(_GENERAL.split())
_NAMES_ONLY_A_FILE = lazy_regex(r"(?i)(?:update|edit|change|modify|fix)\w{0,2} [\w./-]+\.[a-z]{1,5}")


def without_wip(line: str) -> str:
    return _UNFINISHED.sub("", line).strip()


def telling_words(line: str) -> list[str]:
    """Those that say something about this change. A prefix, a tag and a ticket are not among them."""
    line = split_tags(without_wip(line), "angular")[1]
    if (header := angular.parse(line)) and header.type in angular.TYPES:
        line = header.subject
    for reference in references(line):
        line = line.replace(reference, " ")
    found = [*words(line), *re.findall(r"\d[\w.]*\w", line)]
    return [word for word in found if word not in _EMPTY_WORDS]


def is_placeholder(line: str) -> bool:
    line, telling = line.strip(), telling_words(line)
    if not telling or without_wip(line) != line or _NAMES_ONLY_A_FILE.fullmatch(line) or _APOLOGY.match(line):
        return True
    # Some scripts put no spaces between words.
    is_one_word = line.isascii() and line.isalpha()
    return line.isascii() and len(telling) == 1 and (is_one_word or not _VAGUE_WORDS.isdisjoint(words(line)))
