"""The one request that asks a model for groups, order and messages, and the reading of its reply."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from commitwright.changes.compact import compact
from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact
from commitwright.changes.shorten import shorten_evenly
from commitwright.engine.budgets import HOSTED_DIFF_CHARS
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompt import chat_prompt
from commitwright.engine.prompter import Prompt, PromptSettings, builtin_template
from commitwright.models.reasoning import without_reasoning
from commitwright.splitting.division import Plan, PlannedCommit
from commitwright.splitting.hunks import Hunk

HOSTED_PLAN_CHARS = 4 * HOSTED_DIFF_CHARS
"""A message can be written from a part of a change, but a plan needs a look at every hunk."""

_MAX_TOKENS = 4000
_MIN_CHARS_A_HUNK = 60
_NUMBER_CHARS = len("[1000] \n")
_COMMIT_HEADING = re.compile(r"^[=#* ]*hunks?[:* ]+(\[?\d(?:[\d,\u2013\[\] -]|and)*)[=*. ]*$", re.I | re.M)
_RANGE = re.compile(r"(\d{1,9})(?:\]? ?[-\u2013] ?\[?(\d{1,9}))?")
_LAST_DIVIDERS = re.compile(r"(?:\n++(?:-{3,}|={3,}|```\w*|[#* ]*commit \d+[:* ]*)){1,4}\Z", re.I)


def plan_settings(room: int = HOSTED_PLAN_CHARS) -> PromptSettings:
    return PromptSettings(builtin_template("split", "chat").read_text(encoding="utf-8"), "chat", room, _MAX_TOKENS)


def fits(hunks: Sequence[Hunk], room: int) -> bool:
    """Whether there is room to show a little of each."""
    return _labels_size(hunks) + _MIN_CHARS_A_HUNK * len(hunks) <= room


def plan_prompt(inputs: Inputs, hunks: Sequence[Hunk], last: Plan | None = None, feedback: str = "") -> Prompt:
    """`hunks` are those that a model may see, which are numbered from 1."""
    return Prompt(partial(_slots, inputs, hunks, _revision(hunks, last, feedback) if last and feedback else ""))


def read_reply(reply: str, hunks: Sequence[Hunk]) -> Plan:
    """A hunk that is named twice stays with its first commit. Some hunks may be in none. Messages are not repaired."""
    _, *parts = _COMMIT_HEADING.split(printable(without_reasoning(reply)))
    unused, plan = dict(enumerate(hunks, 1)), []
    for listed, message in zip(parts[::2], parts[1::2], strict=True):
        ranges = (sorted((int(first), int(last or first))) for first, last in _RANGE.findall(listed))
        numbers = [number for first, last in ranges for number in range(first, min(last, len(hunks)) + 1)]
        if group := [unused.pop(number) for number in numbers if number in unused]:
            plan.append(PlannedCommit(group, _without_dividers(message)))
    return plan


def _without_dividers(message: str) -> str:
    """Drops the rules, fences and titles between two commits, but leaves a code block of the message closed."""
    text = message.strip()
    bare = _LAST_DIVIDERS.sub("", text)
    return f"{bare}\n```" if len(re.findall(r"^```", bare, re.M)) % 2 else bare


def _slots(inputs: Inputs, hunks: Sequence[Hunk], revision: str, room: int) -> dict[str, str]:
    for_one_message = chat_prompt(replace(inputs, change=())).slots(room)
    notes = [note for note in for_one_message["notes"].split("\n") if not note.startswith("Reply with the message")]
    own = {"hunks": _listing(hunks, room), "count": str(len(hunks)), "revision": revision, "notes": "\n".join(notes)}
    return {**for_one_message, **own}


def _listing(hunks: Sequence[Hunk], room: int) -> str:
    """What a small hunk leaves of its share of the room goes to the larger ones."""
    room, texts = room - _labels_size(hunks), {}
    for done, hunk in enumerate(sorted(hunks, key=lambda hunk: sum(map(len, hunk.lines)))):
        share = max(room // (len(hunks) - done), _MIN_CHARS_A_HUNK)
        if hunk.start:
            heading = "@@ continued" if hunk.is_close else hunk.lines[0]
            texts[hunk] = shorten_evenly("\n".join([heading, *hunk.lines[1:]]), share)
        else:
            texts[hunk] = compact((hunk.file,), share + len(_label(hunk)))
            room += len(_label(hunk))
        room -= len(texts[hunk])
    parts = []
    for _, of_file in groupby(enumerate(hunks, 1), lambda numbered: numbered[1].place):
        numbered = list(of_file)
        lines = [f"[{number}] {texts[hunk]}" for number, hunk in numbered]
        parts.append("\n".join([_label(numbered[0][1]), *lines] if numbered[0][1].start else lines))
    return "\n\n".join(parts)


def _label(hunk: Hunk) -> str:
    return f"{hunk.file.status} {hunk.file.path}"


def _labels_size(hunks: Sequence[Hunk]) -> int:
    return sum(map(len, set(map(_label, hunks)))) + _NUMBER_CHARS * len(hunks)


def _revision(hunks: Sequence[Hunk], last: Plan, feedback: str) -> str:
    numbers = {hunk: str(number) for number, hunk in enumerate(hunks, 1)}
    commits = [
        f"=== hunks {', '.join(listed)}\n{redact(printable(commit.message.encode(errors='replace').decode()))}"
        for commit in last
        if (listed := [numbers[hunk] for hunk in commit.hunks if hunk in numbers])
    ]
    asked = f"Revise it as the author asks, which overrides the rules for dividing, and keep the rest: {feedback}"
    return "\n".join(["The last plan was:", *commits, "", asked, ""])
