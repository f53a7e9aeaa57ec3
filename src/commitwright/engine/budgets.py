"""The form and size of our requests. The command and the pipeline both take them from here."""

import re
from collections.abc import Mapping

from commitwright.engine.inputs import Options
from commitwright.engine.prompter import PromptSettings, builtin_template
from commitwright.models import formats_of, is_local, split_name
from commitwright.models.base import PromptFormat
from commitwright.models.routing import route
from commitwright.patterns import lazy_regex

HOSTED_DIFF_CHARS = 24_000
_SERVER_DIFF_CHARS = 5000
"""Ollama has 4,096 tokens by default and drops the start of a longer prompt in silence, so ours stays under 3,000."""
_SMALL_MODEL_DIFF_CHARS = 2400
"""A processor reads a few hundred characters a second."""
_FEW_BILLIONS = lazy_regex(r"(?<![a-z\d.])[1-4](?:\.\d+)?b(?![a-z\d])", re.I)
_CODING_AGENT = r"\s*(?:\S*[/\\])?(?:claude|codex|gemini)(?:\.exe|\.cmd)?(?:\s|$)"
_COMPLETION_DIFF_CHARS = 1000
_TOKENS_FOR_A_LINE, _TOKENS_FOR_A_BODY = 80, 420


def room_for_diff(model: str, base_url: str | None, urls: Mapping[str, str] | None = None) -> int:
    """In a chat. An unknown server or program may have Ollama behind it, so it counts as the user's own."""
    prefix, name = split_name(model)
    if prefix == "local":
        return _SMALL_MODEL_DIFF_CHARS
    if prefix == "command":
        return HOSTED_DIFF_CHARS if re.match(_CODING_AGENT, name) else _SERVER_DIFF_CHARS
    found = route(model, base_url, urls or {})
    if prefix == "batch" or not found.url or found.provider.hosted:
        return HOSTED_DIFF_CHARS
    return _SMALL_MODEL_DIFF_CHARS if _FEW_BILLIONS.search(model) else _SERVER_DIFF_CHARS


def format_for(model: str, options: Options) -> PromptFormat:
    """A small model at an endpoint gets a completion, unless the options ask for what only a chat can do."""
    needs_chat = options.body or options.feedback or not options.in_english
    return "chat" if needs_chat and not is_local(model) else formats_of(model)[0]


def default_settings(
    template: str, rendering: PromptFormat, options: Options, room: int = HOSTED_DIFF_CHARS
) -> PromptSettings:
    """`template` is the name of a built-in one. Its brief form has no history, which a small chat model would copy."""
    brief = builtin_template(template, "brief")
    is_brief = rendering == "chat" and room == _SMALL_MODEL_DIFF_CHARS and brief.exists()
    text = (brief if is_brief else builtin_template(template, rendering)).read_text(encoding="utf-8")
    tokens = options.count * (
        _TOKENS_FOR_A_LINE + _TOKENS_FOR_A_BODY * (rendering == "chat" and options.body is not False)
    )
    return PromptSettings(text, rendering, room if rendering == "chat" else _COMPLETION_DIFF_CHARS, tokens)
