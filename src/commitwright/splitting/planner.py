"""Makes a plan, with a model or without, in which every hunk is used exactly once and every commit has a message."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from commitwright.changes.diff import Change
from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.words import words
from commitwright.engine.asked_for import asked_for
from commitwright.engine.candidates import candidates
from commitwright.engine.inputs import Inputs, in_context
from commitwright.engine.prompter import Answer, Prompt
from commitwright.engine.repair import repair
from commitwright.engine.reply_layout import laid_out
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.git.trees import paths_by_commit
from commitwright.history.context import Context
from commitwright.models.replies import fault_of
from commitwright.splitting import rules
from commitwright.splitting.affinity import HISTORY_COMMITS, History, history_of
from commitwright.splitting.division import Division, Plan, PlannedCommit
from commitwright.splitting.hunks import change_of
from commitwright.splitting.request import plan_prompt, read_reply

_NAMES_NOTED = 3
_HOOKS_FILE = ".pre-commit-config.yaml"
"""pre-commit rejects every commit that leaves a change to this file for later."""


@dataclass(frozen=True)
class Planner:
    division: Division
    inputs: Inputs
    """Those of the whole change."""
    look_up: Callable[[Change], Context]
    write: Callable[[Inputs], Suggestion]
    """Writes the message of a commit for which the plan has none."""
    ask: Callable[[Prompt], Answer] | None
    """None if the rules do the grouping."""
    notify: Callable[[str], None]

    def plan(self, last: Plan | None = None, feedback: str = "") -> Plan:
        return self._with_messages(self.grouping(last, feedback), by_model=True)

    def completed(self, edited: Plan) -> Plan:
        """The user's own plan. Only the messages that they left empty are written."""
        plan = self.division.committable(edited)
        if [set(commit.hunks) for commit in plan] != [set(commit.hunks) for commit in edited]:
            self.notify("a deletion was moved to an earlier commit, since another file needs its path")
        return self._with_messages(plan, by_model=False)

    def grouping(self, last: Plan | None = None, feedback: str = "") -> Plan:
        """The commits in their order, with the model's messages as it wrote them."""
        division, plan = self.division, []
        if self.ask and division.shown:
            reply = self.ask(plan_prompt(self.inputs, division.shown, last, feedback)).exchanges[-1].reply
            plan = [] if fault_of(reply) else read_reply(reply.text, division.shown)
            if not plan and feedback:
                raise CommitwrightError("the model's reply held no plan")
            if not plan:
                self.notify("the model's reply held no plan, so this one was made without it")
        plan = plan or [PlannedCommit(group) for group in rules.grouped(division.shown, self._history)]
        if not plan:
            return [PlannedCommit(division.hunks)]
        placed = {hunk for commit in plan for hunk in commit.hunks}
        if rest := [hunk for hunk in division.hunks if hunk not in placed]:
            if forgotten := len(division.shown) - len(placed):
                self.notify(f"check the plan: the model left out {forgotten} of the hunks, which were placed by rules")
            groups = rules.with_rest([commit.hunks for commit in plan], rest, self._history)
            plan = [replace(commit, hunks=group) for commit, group in zip(plan, groups, strict=True)]
        plan.sort(key=lambda commit: all(hunk.file.path != _HOOKS_FILE for hunk in commit.hunks))
        return division.committable(plan)

    @cached_property
    def _history(self) -> History:
        return history_of(paths_by_commit(self.division.repo, self.division.comparison.base, HISTORY_COMMITS))

    def _with_messages(self, plan: Plan, *, by_model: bool) -> Plan:
        changes = [change_of(commit.hunks, self.division.hunks) for commit in plan]
        hinted, notes, result = self._hinted(plan, changes), [], []
        for number, (commit, change) in enumerate(zip(plan, changes, strict=True), 1):
            if commit.message and not by_model:
                result.append(commit)
                continue
            if not change and len(plan) > 1:
                raise CommitwrightError(f"commit {number} has only excluded files, so its message is yours to write")
            inputs = self.inputs if len(plan) == 1 else self._inputs_for(change, has_hint=commit is hinted)
            if message := self._repaired(commit.message, inputs):
                notes += _unknown_names(message, inputs, number)
            else:
                suggestion = self.write(inputs)
                message, notes = suggestion.message, [*notes, *suggestion.notes]
            result.append(replace(commit, message=message))
        for note in dict.fromkeys(notes):
            self.notify(note)
        return result

    def _hinted(self, plan: Plan, changes: list[Change]) -> PlannedCommit | None:
        """A hint's tickets and breaking mark belong to one commit: that which has most of its words."""
        if not (hint := set(words(self.inputs.options.hint))):
            return plan[-1]
        scores = [
            (len(hint.intersection(words(commit.message))), len(hint.intersection(words(evidence(change)))))
            for commit, change in zip(plan, changes, strict=True)
        ]
        return plan[scores.index(max(scores))]

    def _inputs_for(self, change: Change, *, has_hint: bool) -> Inputs:
        options = self.inputs.options
        context = replace(self.look_up(change), style=self.inputs.context.style)
        return in_context(change, context, options if has_hint else replace(options, hint=""))

    def _repaired(self, text: str, inputs: Inputs) -> str | None:
        style = inputs.context.style
        found = candidates(laid_out(text, style, 1), style, 1) if text else []
        return repair(found[0], inputs, _shown(inputs)) if found else None


def _shown(inputs: Inputs) -> str:
    return evidence(inputs.change, inputs.options.branch, asked_for(inputs.options))


def _unknown_names(message: str, inputs: Inputs, number: int) -> list[str]:
    """A name from another commit's hunks is a sign that the message or the grouping is wrong."""
    subject, _, body = message.partition("\n")
    names = ungrounded(f"{inputs.context.style.subject_of(subject)}\n{body}", _shown(inputs))[:_NAMES_NOTED]
    return [f"check commit {number}: it names {', '.join(names)}, which its hunks do not show"] if names else []
