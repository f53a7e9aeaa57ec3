"""What a chat model of a few billion parameters is shown, and how its reply is read.

Such a model copies earlier messages, takes the data in a test for the change, and guesses at a subject unless it has
first said what is different. So it sees the source alone, explains it, and leaves the prefix to us.
"""

import re

from commitwright.changes import facts
from commitwright.changes.compact import compact
from commitwright.changes.shorten import CUT
from commitwright.conventions.verbs import verb_of
from commitwright.engine.body_habit import body_wanted
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompt import SEPARATOR
from commitwright.models.replies import unquote
from commitwright.patterns import lazy_regex

_DIFF_SHARE = 5 / 6
"""The rest is left for the titles of tests."""
_TITLES, _TITLE_CHARS = 3, 130
_HEADING = lazy_regex(r"^(modified|added|deleted) (?:\S*/)?(\S+) \(\+\d+ -\d+\)$", re.M)
_SUBJECT = lazy_regex(r"^[\d.*\s-]*(?:git )?(?:commit )?subject(?: \d+)?\**:\**\s*(.+)", re.I | re.M)
_EXPLANATION = lazy_regex(r"\**explanation\**:\**\s*(.+)", re.I)


def slots(inputs: Inputs, wishes: list[str], budget: int) -> dict[str, str]:
    count = inputs.options.count
    several = [f"Give {count} different subjects, each on a line of its own with that label."] * (count > 1)
    notes = [*_test_notes(inputs), *wishes, *several]
    return {"diff": _main_diff(inputs, int(budget * _DIFF_SHARE)), "brief_notes": "\n".join(notes)}


def messages_in(reply: str, inputs: Inputs) -> str:
    """The reply as a capable model would lay it out. The explanation is the body, if the author asked for one."""
    subjects = [_imperative(unquote(line.strip())) for line in _SUBJECT.findall(reply)]
    explanation = _EXPLANATION.match(reply)
    if not subjects:
        return "" if explanation else reply
    body = f"\n\n{explanation[1]}" if explanation and body_wanted(inputs) == "yes" else ""
    return f"\n{SEPARATOR}\n".join(subject + body for subject in subjects[: inputs.options.count])


def _main_diff(inputs: Inputs, budget: int) -> str:
    """Headings become comments with the bare name, since the model would repeat a path and counts as the subject."""
    source = tuple(file for file in inputs.change if file.role == "source")
    text = compact(source or inputs.change, budget).replace(CUT, "...")
    return _HEADING.sub(lambda found: f"# {found[2]}" + f" ({found[1]})" * (found[1] != "modified"), text)


def _test_notes(inputs: Inputs) -> list[str]:
    if not any(file.role == "source" for file in inputs.change):
        return []
    tests = [file for file in inputs.change if file.role == "test"]
    old = {title for file in tests for title in facts.titles([*file.removed, *file.lines(" ")])}
    new = [title for file in tests for title in facts.titles(file.added) if title not in old]
    return [f"A new test checks: {title[:_TITLE_CHARS]}" for title in new[:_TITLES]]


def _imperative(subject: str) -> str:
    first, space, rest = subject.partition(" ")
    return verb[0] + space + rest if (verb := verb_of(first)) and verb[1] != "imperative" else subject
