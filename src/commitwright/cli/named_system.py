"""`suggest --system` and `suggest --show-prompt`"""

from dataclasses import replace
from pathlib import Path
from typing import Any

from commitwright.cli import asking
from commitwright.cli.desk import Desk
from commitwright.errors import CommitwrightError
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case
from commitwright.writers import is_local, renderings_of
from commitwright.writers.base import Reply, Request


class _Shown(Exception):
    pass


class _Display:
    """Stands where a writer would, and hands the prompt back instead of sending it."""

    identity = ""

    def __init__(self, model: str | None) -> None:
        self.renderings, self.local = renderings_of(model or ""), is_local(model or "")

    def probe(self) -> str:
        return "sends nothing"

    def write(self, request: Request) -> Reply:
        raise _Shown(request.prompt)


def by_system(desk: Desk, system: str, case: Case, show_prompt: bool) -> tuple[Case, list[str]]:
    """The case as the system saw it, and its messages or its prompt."""
    scored_with: dict[str, Any] = {}
    if SYSTEMS[system].example:
        from commitwright.systems.built import Build

        default = (desk.repo.path if desk.repo else Path()) / "data" / "self"
        build = Build(Path(desk.settings.get("build", default)).expanduser(), system)
        case, scored_with = build.complete(case), build.writer
    if not SYSTEMS[system].prompt:
        if show_prompt:
            raise CommitwrightError(f"{system} uses no model, so it has no prompt")
        return case, SYSTEMS[system].write(case)
    # A build may supply a local model. A hosted one has to be named by the user.
    name = desk.model_name or (scored_with["model"] if is_local(scored_with.get("model", "")) else None)
    if not (name or show_prompt):
        raise CommitwrightError(f"{system} needs a model: name one with --model")
    if SYSTEMS[system].tuned and not asking.tuned(desk, name):
        raise CommitwrightError(f"{system} needs `--model local`, after `commitwright tune` in this repository")
    model = asking.model(system, _Display(name) if show_prompt else asking.writer(desk, name or ""), case.wishes)
    if scored_with.get("model") == name and scored_with:
        model = replace(model, **{key: scored_with[key] for key in ("template", "rendering", "diff_chars")})
    try:
        return case, asking.ask(desk, system, case, model)
    except _Shown as prompt:
        return case, [str(prompt)]
