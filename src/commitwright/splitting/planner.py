"""Makes a plan, with a model or without, in which every hunk is used exactly once and every commit has a message."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from commitwright.changes.diff import Change
from commitwright.changes.grounding import evidence, ungrounded
from commitwright.changes.words import words
from commitwright.conventions.previous import split_subject
from commitwright.conventions.trailers import extend_body, split_trailers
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
        plan = self.grouping(last, feedback)
        return self._with_messages(plan, _edited_messages(last or [], plan), feedback)

    def completed(self, edited: Plan, last: Plan | None = None) -> Plan:
        """The user's own plan, made from the `last` one. Only the messages that they left empty are written."""
        offered = {"", *(commit.message for commit in last or [] if not commit.is_edited)}
        edited = [replace(commit, is_edited=commit.message not in offered) for commit in edited]
        plan = self.division.committable(edited)
        if [set(commit.hunks) for commit in plan] != [set(commit.hunks) for commit in edited]:
            self.notify("a deletion was moved to an earlier commit, since another file needs its path")
        return self._with_messages(plan, [commit.message for commit in plan])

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

    def _with_messages(self, plan: Plan, kept: list[str], feedback: str = "") -> Plan:
        """Each commit has a message to keep, or an empty one. Only its first line can be replaced."""
        changes = [change_of(commit.hunks, self.division.hunks) for commit in plan]
        hinted, result = self._hinted(plan, changes), []
        notes: dict[str, list[str]] = defaultdict(list)
        for number, (commit, change, old) in enumerate(zip(plan, changes, kept, strict=True), 1):
            if old and _subject(commit.message) in ("", _subject(old)):
                result.append(replace(commit, message=old, is_edited=commit.is_edited or bool(feedback)))
                continue
            if not change and len(plan) > 1:
                raise CommitwrightError(f"commit {number} has only excluded files, so its message is yours to write")
            inputs = self.inputs if len(plan) == 1 else self._inputs_for(change, has_hint=commit is hinted)
            inputs = replace(inputs, options=replace(inputs.options, previous=old, feedback=feedback))
            if message := self._repaired(commit.message, inputs):
                doubts = _unknown_names(message, inputs)
            else:
                suggestion = self.write(inputs)
                message, doubts = suggestion.message, suggestion.notes
            for doubt in doubts:
                notes[doubt].append(str(number))
            result.append(replace(commit, message=message, is_edited=bool(old)))
        for note, numbers in notes.items():
            self.notify(f"commit{'s' * (len(numbers) > 1)} {', '.join(numbers)}: {note}" if plan[1:] else note)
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


def _edited_messages(last: Plan, plan: Plan) -> list[str]:
    """A message that the user edited goes with most of its hunks. Two that meet in one commit keep both bodies."""
    messages = [""] * len(plan)
    for old in (commit for commit in last if commit.is_edited):
        shared = [len(set(old.hunks).intersection(commit.hunks)) for commit in plan]
        place = shared.index(max(shared))
        messages[place] = _merged(messages[place], old.message) if messages[place] else old.message
    return messages


def _merged(one: str, other: str) -> str:
    (subject, body), (text, blocks) = split_subject(one), split_trailers(split_subject(other)[1])
    trailers = [trailer for block in blocks for trailer in re.split(r"\n(?=\S)", block)]
    return f"{subject}\n\n{extend_body(body, [text], trailers)}".rstrip()


def _subject(message: str) -> str:
    return message.partition("\n")[0].strip()


def _shown(inputs: Inputs) -> str:
    options = inputs.options
    return evidence(inputs.change, options.branch, f"{asked_for(options)}\n{options.previous}")


def _unknown_names(message: str, inputs: Inputs) -> tuple[str, ...]:
    """A name from another commit's hunks is a sign that the message or the grouping is wrong."""
    subject, _, body = message.partition("\n")
    names = ungrounded(f"{inputs.context.style.subject_of(subject)}\n{body}", _shown(inputs))[:_NAMES_NOTED]
    return (f"check the message: it names {', '.join(names)}, which its hunks do not show",) if names else ()
