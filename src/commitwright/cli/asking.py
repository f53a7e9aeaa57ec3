"""How the commands ask a model: with fixed budgets, a deadline, and no use for a faulty reply."""

from typing import Any

from commitwright.cli.deadline import TIMEOUT, within
from commitwright.cli.desk import Desk, in_english
from commitwright.folders import user_cache
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case, Wishes
from commitwright.systems.model import Model, builtin_template
from commitwright.tuning import kept
from commitwright.writers import open_writer
from commitwright.writers.base import Rendering, Writer

DIFF_CHARS = {"chat": 2400, "completion": 1000}
_TOKENS_A_LINE, _TOKENS_A_BODY = 80, 300


def tuned(desk: Desk, name: str | None) -> dict[str, Any] | None:
    """The record of the repository's tuned model, if that is what the name stands for."""
    return kept.about(kept.folder_in(desk.repo)) if name == "local" and desk.repo else None


def writer(desk: Desk, name: str) -> Writer:
    if desk.repo and tuned(desk, name):
        name = f"local:{kept.folder_in(desk.repo)}"
    get, memory = desk.settings.get, user_cache() / "endpoints"
    return open_writer(
        name, get("base_url"), get("api_key"), deadline=get("timeout", TIMEOUT), memory=memory, lasting=False
    )


def template(system: str, rendering: Rendering) -> str:
    return builtin_template(SYSTEMS[system].prompt or "", rendering).read_text(encoding="utf-8")


def model(system: str, writer: Writer, wishes: Wishes) -> Model:
    needs_chat = wishes.body or wishes.feedback or not in_english(wishes)
    rendering = "chat" if needs_chat and not writer.local else writer.renderings[0]
    tokens = wishes.count * (_TOKENS_A_LINE + _TOKENS_A_BODY * wishes.body)
    return Model(writer, template(system, rendering), rendering, DIFF_CHARS[rendering], tokens, strict=True)


def ask(desk: Desk, system: str, case: Case, model: Model) -> list[str]:
    """A local model may have to be downloaded first, so only an endpoint is held to the timeout."""
    write = SYSTEMS[system].write
    limit = desk.settings.get("timeout", TIMEOUT) + 2
    messages = write(case, model) if model.writer.local else within(limit, lambda: write(case, model))
    if model.rejections:
        desk.notify(f"set the model's message aside for another, because {model.rejections[0]}")
    return messages
