"""Asks a chat model for a title, and for the text of each open section of the form."""

import re
from functools import partial

from commitwright.changes.compact import compact
from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact
from commitwright.conventions.message import body_of, subject_line
from commitwright.engine.history_section import history_section
from commitwright.engine.inputs import Inputs
from commitwright.engine.method import Method, Template
from commitwright.engine.pr.template import Form
from commitwright.engine.prompt import authors_reason, format_of
from commitwright.engine.prompter import Prompt, Prompter
from commitwright.engine.suggestion import Suggestion

MAX_TOKENS = 1500

_HISTORY_SHARE, _COMMITS_SHARE, _FORM_SHARE = 0.1, 0.3, 0.2
"""Each gets this share of the diff's room on top of it."""
_MIN_ITEM_CHARS = 80
_MARKER = re.compile(r"(?m)^[ #*`]*={2,} *(\d{1,3})\b.*\n?")
_TITLE_LABEL = re.compile(r"(?i)^[#* ]*(?:(?:pr |pull request )?title\**:\**\s*)?")


def method_for(form: Form) -> Method:
    """Its one message is the reply as it came, for `read_reply`."""

    def fill(inputs: Inputs, _: object = None) -> Prompt:
        return Prompt(partial(_slots, inputs, form))

    def write(inputs: Inputs, prompter: Prompter | None) -> Suggestion:
        assert prompter
        answer = prompter.ask(fill(inputs), one_line=False)
        return answer.suggesting([answer.text])

    return Method(write, Template("pr", ("precedents", "commits", "diff", "form", "format", "notes"), fill))


def read_reply(reply: str, form: Form) -> tuple[str, dict[int, str]]:
    """The title, and the text by section. What stands under no marker describes the change."""
    start, *marked = _MARKER.split(reply)
    title, _, unmarked = _TITLE_LABEL.sub("", start.strip()).partition("\n")
    sections, answers = dict(enumerate(form.open, 1)), {form.main: unmarked.strip()}
    for number, text in zip(marked[::2], marked[1::2], strict=True):
        if (section := sections.get(int(number))) is not None:
            answers[section] = f"{answers.get(section, '')}\n\n{text.strip()}".strip()
    return title, answers


def _slots(inputs: Inputs, form: Form, budget: int) -> dict[str, str]:
    options, reason = inputs.options, authors_reason(inputs)
    messages = [f"{subject_line(message)}\n{body_of(message)}".strip() for message in options.existing]
    parts = []
    for number, place in enumerate(form.open, 1):
        section = form.sections[place]
        asked = section.before or f"Describe the change.\n{section.after}"
        parts.append(f"=== {number}\n{redact(asked).strip()}")
    notes = {
        f"Standing instructions for commit messages:\n{redact(printable(options.instructions))}": options.instructions,
        f"The author's reason: {reason}": reason,
        f"Write in {options.language}, leaving the prefix and names as they are.": options.language,
    }
    return {
        "precedents": history_section(inputs.context, int(budget * _HISTORY_SHARE)),
        "commits": _fitted(messages, int(budget * _COMMITS_SHARE), "\n---\n") or "(withheld)",
        "diff": compact(inputs.change, budget),
        "form": _fitted(parts, int(budget * _FORM_SHARE), "\n\n"),
        "format": format_of(inputs),
        "notes": "\n".join(note for note, wanted in notes.items() if wanted),
    }


def _fitted(items: list[str], room: int, separator: str) -> str:
    """Short items leave their share of the room to the long ones."""
    shown = items[: max(room // _MIN_ITEM_CHARS, 1)]
    share = room
    for done, size in enumerate(sorted(map(len, shown))):
        if size > (share := room // (len(shown) - done)):
            break
        room -= size
    cut = [item if len(item) <= share else f"{item[:share]} […]" for item in shown]
    return separator.join([*cut, *[f"and {len(items) - len(shown)} more"] * (len(items) > len(shown))])
