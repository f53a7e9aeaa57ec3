"""Keeps text from a commit or a model from doing anything on a forge but being read."""

import re
import textwrap

_ITEM = r"^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t>]+)*"
_CHECK_MARK = "[✅☑✔✓☒]"
CHECKBOX = re.compile(rf"(?m){_ITEM}(?:\[[ xX]\](?![(\[])|{_CHECK_MARK})")
TICKED_BOX = re.compile(rf"(?m)({_ITEM}|^[ \t]*\|(?:.*\|)? *)\[[xX]\](?![(\[])")
"""At the start of a line, a list item or a table's cell. Elsewhere, as in `items = [x]`, it is no box."""

_FENCED = r"^[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)(?:(?P<closed>\n[ \t]*(?P=fence)[`~]*[ \t]*$)|\Z)"
_SPAN = r"(?<![`\\])(?P<ticks>`+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)"
CODE_BLOCK = re.compile(_FENCED, re.M)
_CODE = re.compile(f"{_FENCED}|{_SPAN}", re.M)
_NOT_SHOWN_AS_TEXT = re.compile(rf"<!--(?s:.*?)(?:-->|\Z)|{_FENCED}", re.M)
_ACTIVE = re.compile(
    rf"(?P<code>{_FENCED}|{_SPAN}|<?https?://[^\s<>]+>?)|(?P<mention>(?<![\w/])@[\w-]+(?:/[\w-]+)?)"
    r"|(?P<mark><|^ {0,3}(?:/(?=[a-z])|#(?=#* )))",
    re.M,
)
_CODE_OR_CHECK_MARK = re.compile(rf"(?P<code>{_CODE.pattern})|{_CHECK_MARK}\ufe0f? ?", re.M)
_INDENTED_LINE = r"(?: {4}|\t)(?![ \t]*(?:[-*+]|\d+[.)]) ).*"
_INDENTED_CODE = re.compile(rf"(?:\A|(?<=\n\n)){_INDENTED_LINE}(?:\n{_INDENTED_LINE})*(?=\n\n|\Z)")


def masked(text: str) -> str:
    """With spaces in place of comments and code blocks, so that every position stays the same."""
    return _NOT_SHOWN_AS_TEXT.sub(lambda hidden: re.sub(r".", " ", hidden[0]), text)


def without_code(text: str) -> str:
    return _CODE.sub(" ", text)


def with_fences(text: str) -> str:
    """Commit messages indent their code. Only in a fence is it sure to stay code, and so to need no escapes."""
    visible = masked(text)

    def fenced(code: re.Match[str]) -> str:
        is_in_a_fence = not visible[code.start() : code.end()].strip()
        return code[0] if is_in_a_fence else f"```\n{textwrap.dedent(code[0])}\n```"

    return _INDENTED_CODE.sub(fenced, text)


def inert(text: str) -> str:
    """No tick, heading, HTML, mention of a user, GitLab quick action or open code block."""

    def harmless(found: re.Match[str]) -> str:
        if found["mention"]:
            return f"`{found[0]}`"
        if found["mark"]:
            return f"{found[0][:-1]}\\{found[0][-1]}"
        return f"{found[0]}\n{found['fence']}" if found["fence"] and not found["closed"] else found[0]

    text = _CODE_OR_CHECK_MARK.sub(lambda found: found["code"] or "", text)
    while TICKED_BOX.search(text):
        text = re.sub(rf"{TICKED_BOX.pattern} ?", r"\1", text)
    return _ACTIVE.sub(harmless, text)
