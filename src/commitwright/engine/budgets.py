"""The form and size of our requests. The command and the pipeline both take them from here."""

from commitwright.engine.inputs import Options
from commitwright.engine.prompter import PromptSettings, builtin_template
from commitwright.models import formats_of, is_local
from commitwright.models.base import PromptFormat

DIFF_CHARS: dict[PromptFormat, int] = {"chat": 2400, "completion": 1000}
_TOKENS_FOR_A_LINE, _TOKENS_FOR_A_BODY = 80, 300


def format_for(model: str, options: Options) -> PromptFormat:
    """A small model at an endpoint gets a completion, unless the options ask for what only a chat can do."""
    needs_chat = options.body or options.feedback or not options.in_english
    return "chat" if needs_chat and not is_local(model) else formats_of(model)[0]


def default_settings(template: str, rendering: PromptFormat, options: Options) -> PromptSettings:
    """`template` is the name of a built-in one."""
    text = builtin_template(template, rendering).read_text(encoding="utf-8")
    tokens = options.count * (_TOKENS_FOR_A_LINE + _TOKENS_FOR_A_BODY * options.body)
    return PromptSettings(text, rendering, DIFF_CHARS[rendering], tokens)
