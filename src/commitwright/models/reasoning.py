"""Removes the reasoning that a model writes between tags, and keeps a tag that the message is about."""

import re

from commitwright.patterns import lazy_regex

_NAME = r"(?:think|thinking|reasoning)>"
_IN_A_SENTENCE = r"""(?:(?<=[^.!?\n] )|(?<=[`'"(\[])(?<![\w.!?)`].)|(?<=>/))"""
"""After a space that ends no sentence, an opening quote or bracket, or another tag and a slash."""
_TAG = lazy_regex(
    r"\A```(?s:.*)^```\Z|^```[\w-]*\n(?s:.*?)^```"
    rf"|{_IN_A_SENTENCE}(?:<{_NAME}.{{0,80}}?</{_NAME}|</?{_NAME}(?!\w))"
    rf"|(?<=\s)</?{_NAME}(?=[,.] |(?-i: [a-z]+\s))"
    rf"|(?P<start><{_NAME})|(?P<end></{_NAME})",
    re.I | re.M,
)
"""Only the named groups delimit reasoning. The rest are code blocks and tags that stand where a word would."""
_END = lazy_regex(rf"</{_NAME}", re.I)
_CLEAR_END = lazy_regex(rf"(?<![ `])</{_NAME}", re.I)


def without_reasoning(text: str) -> str:
    """Either tag may be missing: a chat template can write the first, and a reply can stop before the second."""
    text, answer, position = text.strip(), "", 0
    while tag := _TAG.search(text, position):
        answer += text[position : tag.start() if tag.lastgroup else tag.end()]
        position = tag.end()
        if tag["start"]:
            end = _CLEAR_END.search(text, position) or _END.search(text, position)
            position = end.end() if end else len(text)
        if tag["end"] or (tag["start"] and position < len(text)):
            answer = ""
    return answer + text[position:]
