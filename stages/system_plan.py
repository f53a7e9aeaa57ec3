"""What a system's messages depend on beside its inputs: its code, its model and its prompts."""

import os
import string
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from commitwright import disk
from commitwright.engine.budgets import default_settings, format_for, room_for_diff
from commitwright.engine.inputs import Options
from commitwright.engine.method import Template
from commitwright.engine.prompter import PromptSettings
from commitwright.errors import CommitwrightError
from commitwright.evaluation.systems import SYSTEMS
from commitwright.models.base import Backend, PromptFormat
from flows.project.backends import backend_named
from flows.project.params import WHOLE_DIFF, checking
from flows.project.run import Run
from stages.dependencies import code_hashes


def system_plan(run: Run, name: str) -> dict[str, Any] | None:
    if name not in run.corpus.systems:
        return None
    plan: dict[str, Any] = {"code": code_hashes(SYSTEMS[run.params.method(name)])}
    if template := run.params.system(name).method.template:
        shared = f"corpora.{run.name}.model" if run.corpus.model else "writer.model"
        with checking(f"systems.{name}.model" if run.params.systems[name].model else shared):
            backend = backend_named(run.model(name), run.params.runtime)
            plan["model"] = backend.identity
        plan["repeats"] = run.params.writer_for(run.corpus).repeats
        plan["prompts"] = {
            form: asdict(_prompt_settings(run, name, template, form)) for form in _formats(run, name, backend)
        }
    return plan


def _formats(run: Run, name: str, backend: Backend) -> list[PromptFormat]:
    """If there are several, `generate` tries each on validation commits."""
    wanted: str = run.params.writer.rendering
    if "tune" in run.params.stages(run.corpus, name):
        if not backend.local:
            raise CommitwrightError(f"params.yaml: writer.model: {name} needs a local model")
        wanted = "completion"
    elif wanted == "best" and run.params.system(name).like_the_command:
        wanted = format_for(run.model(name), Options())
    if not (formats := [form for form in backend.formats if wanted in ("best", form)]):
        raise CommitwrightError(f"params.yaml: writer.rendering: an endpoint takes no {wanted} prompt")
    return formats


def _prompt_settings(run: Run, name: str, template: Template, rendering: PromptFormat) -> PromptSettings:
    writer, entry = run.params.writer_for(run.corpus), run.params.systems[name]
    settings = default_settings(
        template.name, rendering, Options(), room_for_diff(run.model(name), os.environ.get("OPENAI_BASE_URL"))
    )
    if not run.params.system(name).like_the_command:
        settings = replace(settings, diff_chars=writer.diff_chars or WHOLE_DIFF, max_tokens=writer.max_tokens)
    own = getattr(entry, rendering)
    with checking(f"systems.{name}.{rendering}"):
        text = _checked_template(Path(own), template.slots) if own else settings.template
    return replace(
        settings,
        template=text,
        diff_chars=entry.diff_chars or settings.diff_chars,
        max_tokens=writer.max_tokens and settings.max_tokens,
        temperature=writer.temperature,
        top_p=writer.top_p or 1.0,  # the whole distribution, which is never sent
    )


def _checked_template(path: Path, slots: tuple[str, ...]) -> str:
    text = disk.read_text(path, 1)
    used = set(string.Template(text).get_identifiers())
    if "diff" not in used or used - set(slots):
        allowed = ", ".join(f"${slot}" for slot in slots)
        raise CommitwrightError(f"{path} must use $diff, and may use only {allowed}; write $$ for a dollar sign")
    return text
