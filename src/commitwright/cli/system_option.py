"""`suggest --system`: which inputs, model and prompt another system than ours gets."""

from dataclasses import replace
from pathlib import Path

from commitwright.engine.author_words import with_own_words
from commitwright.engine.inputs import Inputs
from commitwright.engine.session import Session
from commitwright.engine.suggest import suggest
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.evaluation.systems import load_system
from commitwright.models import is_local
from commitwright.papers.built import BuildLookup

_IN_A_BUILD = {"nngen", "embed", "pool"}
"""A system that needs one of these stages draws on a corpus. The others need only the repository's own history."""


def suggest_with(session: Session, name: str, inputs: Inputs, dry_run: bool) -> tuple[Inputs, Suggestion]:
    """The inputs as the system saw them, and what it wrote."""
    system, scored_with = load_system(name), {}
    stages = {stage for item in system.inputs for stage in (*(item.in_pool or ()), *(item.in_replay or ()))}
    if stages & _IN_A_BUILD:
        default = (session.repo.path if session.repo else Path()) / "data" / "self"
        build = BuildLookup(Path(session.settings.get("build", default)).expanduser(), name, inputs.change)
        inputs = replace(system.gather(inputs.change, build), context=inputs.context, options=inputs.options)
        scored_with = build.scored_with
    # A build may supply a local model. A hosted one has to be named by the user.
    if not session.model_name and is_local(scored_with.get("model", "")):
        session = session.with_setting("model", scored_with["model"])
    template, settings = system.method.template, None
    if dry_run and not template:
        raise CommitwrightError(f"{name} uses no model, so it has no prompt")
    if template and not (session.model_name or dry_run):
        raise CommitwrightError(f"{name} needs a model: name one with --model")
    if "tune" in stages and not session.tuned_metadata():
        raise CommitwrightError(f"{name} needs `--model local`, after `commitwright tune` in this repository")
    if template and scored_with and scored_with["model"] == session.model_name:
        as_scored = {key: scored_with[key] for key in ("template", "rendering", "diff_chars")}
        settings = replace(session.prompt_settings(template.name, inputs.options), **as_scored)
    suggestion = session.suggest(inputs, system.method, settings, dry_run=dry_run)
    if system.method.write is not suggest:  # only our engine reads the hint and the amended message by itself
        suggestion = replace(suggestion, messages=tuple(with_own_words(text, inputs) for text in suggestion.messages))
    return inputs, suggestion
