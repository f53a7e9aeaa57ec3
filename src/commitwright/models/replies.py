"""Takes the commit message out of whatever a chat model wrapped it in. A message's own marks and tags stay."""

import json
import re
import shlex
from typing import Any, Literal

from commitwright.changes.diff import printable
from commitwright.models.base import Reply
from commitwright.models.reasoning import without_reasoning
from commitwright.patterns import lazy_regex

Fault = Literal["empty", "refused", "cut_off"]

_MAX_CHARS = 20_000
_MAX_LAYERS = 5
_END_TOKEN = lazy_regex(r"(?<! )(?:<\|\w*(?:end|eot)\w*\|>|<end_of_turn>|</s>)\s*(?:<\|.*)?\Z", re.DOTALL)
_INTRODUCTION = lazy_regex(
    r"\A(?:#{1,6} +)?(?:(?:sure|certainly|of course|okay|ok)[,.!]\s*)?"
    r"(?:(?:here(?:['\u2019]s| is| are)|below is)\b(?:[^\n:]{0,200}:|[^\n]{0,200}\bmessages?\b[^\n]{0,200}\n)"
    r"|based on [^\n:]{0,200}(?:\b(?:diff|changes?|message)\b[^\n:]{0,200}:|: *\n)"
    r"|[* ]{0,6}(?:(?:the|a|my|suggested|proposed|generated|git) ){0,3}(?:commit message|subject(?: line)?)"
    r"(?: (?:for [^\n:]{1,80} )?(?:is|would be|could be))?\**(?::\**| *\n))?\s*",
    re.I,
)
_BODY_LABEL = lazy_regex(r"\A\s*[#* ]{0,6}(?:Body|BODY)\**(?::\**| *\n)\s*")
_FENCE = lazy_regex(r"^ {0,8}(`{3,})(?:([\w+-]*) *$\n?)?", re.M)
_ELEMENT = lazy_regex(r"<([\w-]+)>(.*?)</\1>", re.DOTALL)
_QUOTED = r""""(?:[^"\\]|\\.)*"|'[^']*'"""
_COMMAND = lazy_regex(rf"(?:\$ )?git commit(?:[\s\\]+-[\w-]+(?:[ =]?(?:{_QUOTED}))?)+", re.DOTALL)
_MESSAGE_OPTION = lazy_regex(rf"\s(?:-[a-z]*m|--message)[ =]?({_QUOTED})", re.DOTALL)
_SUBJECT_KEYS = ("subject", "title", "header", "message", "summary", "description", "response", "commit")
_WRAPPERS = (('"', '"'), ("'", "'"), ("\u201c", "\u201d"), ("`", "`"), ("**", "**"))
_REFUSAL = lazy_regex(
    r"(?:sorry|apologies)(?:[,.!]| i\b| but\b)|as an ai\b"
    r"|(?:unfortunately,? )?i(?:(?:['\u2019]?m| am) (?:sorry|afraid|unable|not able)"
    r"| (?:apologi[sz]e|can['\u2019]?t|cannot|won['\u2019]t))"
    r"|unable to (?:help|assist|comply|.*\b(?:diff|commit message)\b.*\.$)"
    r"|(?:i do(?:n['\u2019]t| not) (?:see|have)|there (?:is|are) no|no) (?:\w+ )?(?:diff|changes)\b.*\.\Z"
    r"|(?:[^:\n]*[.,!] )?(?:please|(?:could|can) you(?: please)?) (?:provide|share|paste|send|show)\b"
    r".*\b(?:diff|changes?|code|details|context)\b",
    re.I | re.M,
)


def clean(text: str) -> str:
    text = _END_TOKEN.sub("", printable(without_reasoning(text)[:_MAX_CHARS]).strip())
    for _ in range(_MAX_LAYERS):
        text = _out_of_fence(_INTRODUCTION.sub("", text.strip()))
        for unwrap in (unquote, _out_of_command, _out_of_elements, _out_of_json, _without_line_marks):
            text = unwrap(text.strip())
    return text.strip()


def _without_line_marks(text: str) -> str:
    first, newline, rest = text.partition("\n")
    first = first if _FENCE.match(first) else unquote(first.strip())
    return first + newline + _BODY_LABEL.sub("\n", rest)


def _out_of_fence(text: str) -> str:
    """A fence that follows a subject line is part of the message's body."""
    lead = text.partition("```")[0].strip()
    is_introduced = lead.endswith(":") and "\n" not in lead and ": " not in lead
    if (lead and not is_introduced) or not (fences := list(_FENCE.finditer(text))):
        return text
    opening, *later = fences
    later = [fence for fence in later if len(fence[1]) >= len(opening[1])]
    while later[1:] and _is_code_block(later[0], later[1], is_last=not later[2:]):
        later = later[2:]
    if fences[1:]:
        return text[opening.end() : later[0].start() if later else None]
    return text[opening.end() :].partition(opening[1])[0]


def _is_code_block(start: re.Match[str], end: re.Match[str], is_last: bool) -> bool:
    """As opposed to the end of the message, a remark, and the start of another message."""
    between = start.string[start.end() : end.start()]
    is_remark = not between.partition("\n")[0].strip() or between.rstrip("*\n").endswith((":", "---"))
    return bool(start[2]) or not (is_last or end[2] or is_remark)


def _out_of_command(text: str) -> str:
    paragraphs = _MESSAGE_OPTION.findall(text) if _COMMAND.fullmatch(text) else []
    return "\n\n".join(shlex.split(quoted)[0] for quoted in paragraphs) or text


def _out_of_elements(text: str) -> str:
    if not _ELEMENT.match(text) or _ELEMENT.sub("", text).strip():
        return text
    return _message_in(dict(_ELEMENT.findall(text)))


def _out_of_json(text: str) -> str:
    if not re.match(r'\{|\[\s*["{]', text):
        return text
    try:
        return printable(_message_in(json.loads(text, strict=False)).encode(errors="replace").decode())
    except (ValueError, RecursionError):
        return text


def _message_in(value: Any) -> str:
    """Of data such as {"response": ...} or {"commit": {"type": ..., "subject": ..., "body": [...]}}."""
    if isinstance(value, list):
        return _message_in(value[0]) if value else ""
    if not isinstance(value, dict):
        return value.strip() if isinstance(value, str) else ""
    fields = {re.sub(r"^commit[ _-]?(?=.)", "", key.lower()): part for key, part in value.items() if part}
    keys = [key for name in _SUBJECT_KEYS for key in fields if name in key]
    if not keys:
        return _message_in(list(fields.values())) if len(fields) == 1 else ""
    subject = _message_in(fields.pop(keys[0]))
    kind, scope = _message_in(fields.get("type")), _message_in(fields.get("scope"))
    if kind and not re.match(rf"{re.escape(kind)}[(!:]", subject):
        subject = f"{kind}({scope}): {subject}" if scope else f"{kind}: {subject}"
    body = fields.get("body") or fields.get("description")
    return "\n".join([subject, "", *map(_message_in, body if isinstance(body, list) else [body])])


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
