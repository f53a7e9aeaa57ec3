"""A model's chat template, rendered without transformers, which takes seconds to import."""

import re
from datetime import date
from typing import NoReturn

from commitwright.errors import CommitwrightError
from commitwright.models.hub import file_of, has_file, read_json

_TEMPLATE_FILE = "chat_template.jinja"
_MESSAGE = "\ue000message\ue000"
_FIXED_DATE = date(2025, 7, 1)
_DATE_LINE = re.compile(r"^(?:Today|Current)(?:'s)? date: [\w ,-]+\n", re.I | re.M)
_TRAINING_TAG = re.compile(r"(\{%-?\s*(?:end)?)generation(\s*-?%\})")
"""Only transformers knows this block. It marks the replies for training, and renders as its content."""


def source_of(model: str) -> str | None:
    found = read_json(file_of(model, "tokenizer_config.json")).get("chat_template")
    if isinstance(found, list):
        found = {named["name"]: named["template"] for named in found}.get("default")
    if (not found or has_file(model, _TEMPLATE_FILE)) and (path := file_of(model, _TEMPLATE_FILE)):
        return path.read_text(encoding="utf-8")
    return found or None


def around_message(model: str) -> tuple[str, str] | None:
    """The text before and after a user's message, with thinking off and the same on every day."""
    from jinja2 import TemplateError
    from jinja2.sandbox import ImmutableSandboxedEnvironment

    def raise_exception(message: str) -> NoReturn:
        raise TemplateError(message)

    if (source := source_of(model)) is None:
        return None
    settings = read_json(file_of(model, "tokenizer_config.json"))
    special_tokens = {
        name: token["content"] if isinstance(token, dict) else token
        for name, token in settings.items()
        if name.endswith("_token") and token
    }
    environment = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    try:
        text = environment.from_string(_TRAINING_TAG.sub(r"\1with\2", source)).render(
            messages=[{"role": "user", "content": _MESSAGE}],
            add_generation_prompt=True,
            enable_thinking=False,
            tools=None,
            documents=None,
            strftime_now=_FIXED_DATE.strftime,
            raise_exception=raise_exception,
            **special_tokens,
        )
    except (TemplateError, TypeError) as error:
        raise CommitwrightError(f"cannot use the chat template of '{model}': {error}") from None
    before, message, after = _DATE_LINE.sub("", text).partition(_MESSAGE)
    if not message:
        raise CommitwrightError(f"cannot use the chat template of '{model}': it leaves out the user's message")
    return before, after
