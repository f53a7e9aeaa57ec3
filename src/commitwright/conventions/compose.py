"""Puts a header into a project's style."""

import re
import sys
from dataclasses import replace

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.emoji import take_closing_emoji
from commitwright.conventions.gitmoji import emoji_for
from commitwright.conventions.header import Header
from commitwright.conventions.style import Style
from commitwright.conventions.tickets import ticket_of
from commitwright.conventions.verbs import inflect, verb_of
from commitwright.patterns import lazy_regex

_MIN_WORDS = 3
_DANGLING = lazy_regex(
    r"(?:[ ,;:(-]+(?:a|an|the|and|or|but|of|to|in|on|at|by|for|from|with|when|if|is|are|that|as|not|instead|than|so))*"
    r"[ ,;:(-]*$"
)
_FOLLOWS_A_NOUN = lazy_regex(r"(?:not|no longer|now|is|are|was|fails?|coverage) ")
_SPAN_OR_WORD = lazy_regex(r"`[^`]*`|(?P<word>\w+(?:[./-]\w+)*)")


def compose(header: Header, style: Style, branch: str = "") -> str:
    """One line within the style's length, with the branch's ticket where history puts it."""
    convention = CONVENTIONS[style.convention]
    if style.emoji_position == "end":
        text, own = take_closing_emoji(header.subject)
        header = replace(header, subject=text, emoji=own.symbol if own else header.emoji)
    subject = _in_strict_case(_in_tense_and_case(header, style), style)
    scope = header.scope.lower() if style.lower_scope else header.scope
    header = replace(header, scope=scope, breaking=header.breaking and style.breaking_mark)
    place = style.ticket
    ticket = ticket_of(branch, place.project) if place else None
    emoji = {style.emoji_position: _emoji(header, style)} if style.emoji_position else {}

    def line(header: Header, subject: str) -> str:
        marks = {place.position: f"{place.before}{ticket}{place.after}"} if place and ticket else {}
        subject = emoji.get("after", "") + marks.get("subject", "") + subject + "." * style.full_stop
        header = replace(header, subject=subject, scope=marks.get("scope", "").strip("()") or header.scope)
        text = convention.format(header) if convention.HAS_PREFIX else subject
        return marks.get("start", "") + emoji.get("before", "") + text + emoji.get("end", "") + marks.get("end", "")

    if len(line(header, " ".join(subject.split()[:_MIN_WORDS]))) > style.max_length and style.scope_use != "required":
        header = replace(header, scope="")  # the words matter more than the scope
    return line(header, _truncate(subject, style.max_length - len(line(header, ""))))


def fits(header: Header, style: Style, branch: str = "") -> bool:
    """Whether `compose` keeps all of it."""
    return len(compose(header, replace(style, max_length=sys.maxsize), branch)) <= style.max_length


def _emoji(header: Header, style: Style) -> str:
    """With the space that parts it from the words. A project that always uses the same one gets that."""
    usual, kind = dict(style.emojis), style.kind_of(header)
    only = style.emojis[0][1] if len(usual) > 1 and len(set(usual.values())) == 1 else ""
    symbol = header.emoji or usual.get(kind) or only or emoji_for(kind)
    return f" {symbol}" if style.emoji_position == "end" else f"{symbol} "


def _in_tense_and_case(header: Header, style: Style) -> str:
    subject = re.sub(r"(?<!\.)\.$", "", " ".join(header.subject.split()))
    reworded = CONVENTIONS[style.convention].reword(replace(header, subject=subject))
    first, space, rest = (reworded or subject).partition(" ")
    verb = None if reworded else verb_of(first)
    if verb and verb[1] == "imperative" and not _FOLLOWS_A_NOUN.match(rest):
        first = inflect(verb[0], style.tense)
    if re.fullmatch(r"[^\W\d_]+(?:['-][^\W\d_]+)?", first) and first[1:] == first[1:].lower():  # a word, not a name
        first = (first[0].upper() if style.capitalised else first[0].lower()) + first[1:]
    return first + space + rest


def _in_strict_case(subject: str, style: Style) -> str:
    """A name cannot change its case, so it goes in backticks, which exempt it from a linter's rule."""

    def quoted(found: re.Match[str]) -> str:
        word = found["word"] or ""
        breaks_first = found.start() == 0 and (word[:1].islower() if style.capitalised else word[:1].isupper())
        return f"`{word}`" if breaks_first or (style.strict_case == "all" and word != word.lower()) else found[0]

    return _SPAN_OR_WORD.sub(quoted, subject) if style.strict_case else subject


def _truncate(subject: str, room: int) -> str:
    """Drops whole words from the end, and then whatever they leave hanging."""
    if len(subject) <= room:
        return subject
    start = subject[: max(room, 0) + 1].rpartition(" ")[0]
    if start.count("`") % 2:
        start = start.rpartition("`")[0]
    if start.count("(") > start.count(")"):
        start = start.rpartition("(")[0]
    return _DANGLING.sub("", start) or subject.partition(" ")[0]
