"""The ways of dividing a change that are compared."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import groupby
from pathlib import Path

from commitwright.changes.diff import render
from commitwright.engine.inputs import in_context
from commitwright.engine.prompter import Answer, Prompt, PromptSettings
from commitwright.engine.suggest import suggest
from commitwright.evaluation.tangled.cases import Tangle
from commitwright.history.context import Context
from commitwright.history.index import without_history
from commitwright.splitting.division import Plan, PlannedCommit
from commitwright.splitting.planner import Planner
from commitwright.splitting.request import plan_settings

Ask = Callable[[PromptSettings, Prompt], Answer]
System = Callable[[Tangle, Context, Ask], Plan]


def with_model(case: Tangle, context: Context, ask: Ask) -> Plan:
    return replace(_planner(case, context), ask=partial(ask, plan_settings())).grouping()


def without_model(case: Tangle, context: Context, ask: Ask) -> Plan:
    return _planner(case, context).grouping()


def one_commit(case: Tangle, context: Context, ask: Ask) -> Plan:
    return [PlannedCommit(case.division.hunks)]


def commit_per_file(case: Tangle, context: Context, ask: Ask) -> Plan:
    return [PlannedCommit(list(hunks)) for _, hunks in groupby(case.division.hunks, lambda hunk: hunk.place)]


def model_by_file(case: Tangle, context: Context, ask: Ask) -> Plan:
    """The model sees the diff, with only its secrets hidden. Files that it forgets join its largest commit."""
    settings = replace(plan_settings(), template=Path(__file__).with_name("by_file.txt").read_text(encoding="utf-8"))
    reply = ask(settings, Prompt(lambda _: {"diff": render(case.change)})).exchanges[-1].reply.text
    rest, plan = case.division.hunks, []
    with suppress(ValueError, LookupError, TypeError):
        for commit in json.loads(reply[reply.index("{") : reply.rindex("}") + 1], strict=False)["commits"]:
            if hunks := [hunk for hunk in rest if {hunk.file.path, hunk.file.old_path} & set(commit["files"])]:
                plan.append(PlannedCommit(hunks, str(commit.get("message", ""))))
                rest = [hunk for hunk in rest if hunk not in hunks]
    plan = plan or [PlannedCommit([])]
    max(plan, key=lambda commit: len(commit.hunks)).hunks.extend(rest)
    return plan


def _planner(case: Tangle, context: Context) -> Planner:
    look_up = partial(without_history, fixed={})  # only messages need it, and they are not scored
    return Planner(case.division, in_context(case.change, context), look_up, suggest, None, lambda _: None)


SYSTEMS: dict[str, System] = {
    system.__name__: system for system in (with_model, without_model, one_commit, commit_per_file, model_by_file)
}
NEED_A_MODEL = ("with_model", "model_by_file")
