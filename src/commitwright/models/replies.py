"""Takes the commit message out of whatever a model wrapped it in."""

import json
import re
from typing import Literal

from commitwright.changes.diff import printable
from commitwright.models.base import Reply

Fault = Literal["empty", "refused", "cut_off"]

_MAX_CHARS = 20_000
_THOUGHT_END = re.compile(r"</(?:think|thinking|reasoning)>", re.I)
_THOUGHT_START = re.compile(r"<(?:think|thinking|reasoning)>", re.I)
_FENCED = re.compile(r"^ {0,8}```(?:[\w-]*\n)?(.*?)(?:```|\Z)", re.DOTALL | re.M)
_INTRODUCTION = re.compile(
    r"\A(?:(?:sure|certainly|of course|okay|ok)[,.!]\s*)?"
    r"(?:(?:here(?:['\u2019]s| is| are)|based on|below is)\b[^\n:]{0,200}:"
    r"|[#* ]{0,6}(?:(?:the|a|my|suggested|proposed|generated|git) ){0,3}(?:commit message|subject(?: line)?)"
    r"(?: (?:for [^\n:]{1,80} )?(?:is|would be|could be))?\**:\**)?\s*",
    re.I,
)
_MESSAGE_KEY = re.compile("message|subject|title|header|response|commit|summary")
_WRAPPERS = (('"', '"'), ("'", "'"), ("\u201c", "\u201d"), ("`", "`"), ("**", "**"))
_REFUSAL = re.compile(
    r"(?:i['\u2019]?m |i am )?(?:sorry|unable)[,. ]|i (?:apologi[sz]e|can['\u2019]?t|cannot|won['\u2019]t)|as an ai\b",
    re.I,
)


def clean(text: str) -> str:
    text = _THOUGHT_END.split(text)[-1]
    text = printable(_THOUGHT_START.split(text)[0][:_MAX_CHARS]).strip()
    text = _INTRODUCTION.sub("", text)
    lead = text.partition("```")[0].strip()
    # A fence that follows a subject line is part of the message's body.
    if (not lead or (lead.endswith(":") and "\n" not in lead)) and (fenced := _FENCED.search(text)):
        text = _INTRODUCTION.sub("", fenced[1].strip())
    first, newline, rest = unquote(_out_of_json(text)).partition("\n")
    return (unquote(first.strip()) + newline + rest).strip()


def _out_of_json(text: str) -> str:
    """Some models answer with an object, such as {"response": ...} or {"subject": ..., "body": ...}."""
    if not text.startswith("{"):
        return text
    try:
        fields = {key.lower(): value for key, value in json.loads(text, strict=False).items() if isinstance(value, str)}
    except (ValueError, RecursionError):
        return text
    first = next((value for key, value in fields.items() if _MESSAGE_KEY.search(key)), None)
    if first is None:
        return next(iter(fields.values())) if len(fields) == 1 else text
    prefix = fields.get("type", "") + (f"({fields['scope']})" if fields.get("scope") else "")
    first = f"{prefix}: {first}" if fields.get("type") and not first.startswith(fields["type"]) else first
    return printable(f"{first}\n\n{fields.get('body', '')}".encode(errors="replace").decode()).strip()


def first_line(text: str) -> str:
    return text.partition("\n")[0].strip()


def unquote(text: str) -> str:
    for left, right in _WRAPPERS:
        inside = text[len(left) : -len(right)]
        # In "`a` replaces `b`" the outer marks belong to two spans; in a wrapped line the next one opens a span.
        spans = re.search(rf"\A[^{re.escape(right)}]*[^\s({re.escape(right)}]{re.escape(right)}(?!\w)", inside)
        if len(text) >= 2 * len(left) and text.startswith(left) and text.endswith(right) and not spans:
            return inside.strip()
    return text


def fault_of(reply: Reply) -> Fault | None:
    text = clean(reply.text)
    if reply.refused or _REFUSAL.match(text):
        return "refused"
    if reply.cut_off:
        return "cut_off"
    return None if text else "empty"
