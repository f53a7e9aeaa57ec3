"""A way of writing messages: ours, or one that it is compared with."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from commitwright.engine.inputs import Inputs
from commitwright.engine.suggestion import Suggestion

if TYPE_CHECKING:
    from commitwright.engine.prompter import Prompt, Prompter
    from commitwright.models.base import PromptFormat


class Template(NamedTuple):
    name: str
    """Its files are prompts/NAME.chat.txt, prompts/NAME.completion.txt and perhaps prompts/NAME.brief.txt."""
    slots: tuple[str, ...]
    fill: Callable[[Inputs, "PromptFormat"], "Prompt"]


class Method(NamedTuple):
    write: Callable[[Inputs, "Prompter | None"], Suggestion]
    template: Template | None = None
    """None if it uses no model."""
