"""The form and size of our requests. The command and the pipeline both take them from here."""

import re

from commitwright.engine.inputs import Options
from commitwright.engine.prompter import PromptSettings, builtin_template
from commitwright.models import formats_of, is_local, split_name
from commitwright.models.base import PromptFormat

HOSTED_DIFF_CHARS = 24_000
_SERVER_DIFF_CHARS = 5000
"""Ollama has 4,096 tokens by default and drops the start of a longer prompt in silence, so ours stays under 3,000."""
_SMALL_MODEL_DIFF_CHARS = 2400
"""A processor reads a few hundred characters a second."""
_FEW_BILLIONS = re.compile(r"(?<![a-z\d.])[1-4](?:\.\d+)?b(?![a-z\d])", re.I)
_COMPLETION_DIFF_CHARS = 1000
_TOKENS_FOR_A_LINE, _TOKENS_FOR_A_BODY = 80, 420


def room_for_diff(model: str, base_url: str | None) -> int:
    """In a chat. A server that is reached over HTTPS is taken for a hosted one."""
    is_own_server = not split_name(model)[0] and (base_url or "").startswith("http://")
    if is_local(model) or (is_own_server and _FEW_BILLIONS.search(model)):
        return _SMALL_MODEL_DIFF_CHARS
    return _SERVER_DIFF_CHARS if is_own_server else HOSTED_DIFF_CHARS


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
