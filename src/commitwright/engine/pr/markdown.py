"""Keeps text from a commit or a model from doing anything on a forge but being read."""

import re

CHECKBOX = re.compile(r"(?m)^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t>]+)*(?:\[[ xX]\](?![(\[])|[✅☑✔✓☒])")

_FENCED = r"^[ \t]*(?P<fence>`{3,}(?=[^`\n]*$)|~{3,})(?s:.*?)(?:(?P<closed>\n[ \t]*(?P=fence)[`~]*[ \t]*$)|\Z)"
_SPAN = r"(?<![`\\])(?P<ticks>`+)(?!`)[^\n]*?(?<!`)(?P=ticks)(?!`)"
_NOT_SHOWN_AS_TEXT = re.compile(rf"<!--(?s:.*?)(?:-->|\Z)|{_FENCED}", re.M)
_ACTIVE = re.compile(
    rf"(?P<code>{_FENCED}|{_SPAN}|<?https?://[^\s<>]+>?)|(?P<mention>(?<![\w/])@[\w-]+(?:/[\w-]+)?)"
    r"|(?P<mark><|^ {0,3}(?:/(?=[a-z])|#(?=#* )))",
    re.M,
)
_TICK = re.compile(r"(?<![\w\]`])\[[xX]\](?![(\[]) ?|[✅☑✔✓☒]\ufe0f? ?")


def masked(text: str) -> str:
    """With spaces in place of comments and code blocks, so that every position stays the same."""
    return _NOT_SHOWN_AS_TEXT.sub(lambda hidden: re.sub(r".", " ", hidden[0]), text)


def inert(text: str) -> str:
    """No tick, heading, HTML, mention of a user, GitLab quick action or open code block."""

    def harmless(found: re.Match[str]) -> str:
        if found["mention"]:
            return f"`{found[0]}`"
        if found["mark"]:
            return f"{found[0][:-1]}\\{found[0][-1]}"
        return f"{found[0]}\n{found['fence']}" if found["fence"] and not found["closed"] else found[0]

    while _TICK.search(text):
        text = _TICK.sub("", text)
    return _ACTIVE.sub(harmless, text)
