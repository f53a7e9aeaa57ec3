"""What a chat model is told about a change: the history that bears on it, the diff, and the author's wishes."""

from functools import partial

from commitwright.changes.compact import compact
from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.header import Header
from commitwright.conventions.hints import read_hint
from commitwright.conventions.message import body_of
from commitwright.conventions.previous import read_previous
from commitwright.conventions.trailers import announces_breaking
from commitwright.engine.body_habit import body_wanted
from commitwright.engine.history_section import history_section
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompter import Prompt

SEPARATOR = "---"

_HISTORY_SHARE, _MAX_HISTORY_CHARS = 0.45, 5000
"""History gets this share of the diff's room on top of it."""
_QUOTED_SHARE = 0.2
_LIST_CHARS = 400


def chat_prompt(inputs: Inputs, *remarks: str) -> Prompt:
    return Prompt(partial(_slots, inputs, remarks), brief_slots=partial(_brief_slots, inputs, remarks))


def predicted_prefix(inputs: Inputs) -> str:
    return CONVENTIONS[inputs.convention].format(Header(inputs.type, inputs.scope, "")).strip()


def format_of(inputs: Inputs) -> str:
    style = inputs.context.style
    pattern = "with or without a prefix, as in the history" if style.some_prefixed else None
    return f"{pattern or CONVENTIONS[style.convention].PATTERN}; at most {style.max_length} characters"


def authors_reason(inputs: Inputs) -> str:
    """The hint without the names and ids in its trailers, which code adds. What breaks is worth knowing."""
    hint = read_hint(inputs.options.hint)
    return redact("\n".join([hint.text, *filter(announces_breaking, hint.trailers)]).strip())


def _slots(inputs: Inputs, remarks: tuple[str, ...], budget: int) -> dict[str, str]:
    notes = [*_prefix_notes(inputs), *_author_notes(inputs, budget), *remarks, _body_note(inputs), _reply_note(inputs)]
    return {
        "format": format_of(inputs),
        "precedents": history_section(inputs.context, min(int(budget * _HISTORY_SHARE), _MAX_HISTORY_CHARS)),
        "diff": compact(inputs.change, budget),
        "notes": "\n".join(notes),
    }


def _brief_slots(inputs: Inputs, remarks: tuple[str, ...], budget: int) -> dict[str, str]:
    from commitwright.engine import brief

    return brief.slots(inputs, [*_author_notes(inputs, budget), *remarks], budget)


def _prefix_notes(inputs: Inputs) -> list[str]:
    """The predicted prefix is left out, since a capable model chooses worse when it is told one."""
    style, options = inputs.context.style, inputs.options
    notes = {
        f"Start with one of: {', '.join(style.types)[:_LIST_CHARS]}.": style.types and not options.type,
        f"Scopes: {', '.join(style.scopes)[:_LIST_CHARS]}.": style.scopes and options.scope is None,
        f'The author has chosen to start with "{options.type}".': options.type,
    }
    return [note for note, wanted in notes.items() if wanted]


def _author_notes(inputs: Inputs, budget: int) -> list[str]:
    options, reason, room = inputs.options, authors_reason(inputs), max(int(budget * _QUOTED_SHARE), _LIST_CHARS)
    existing = f"\n{SEPARATOR}\n".join(
        _quoted(text, max(room // len(options.existing), 100)) for text in options.existing
    )
    reverted = inputs.context.reverted
    notes = {
        f"The change exactly undoes this earlier commit: {reverted and reverted.subject}": reverted,
        f"Standing instructions:\n{redact(printable(options.instructions))}": options.instructions,
        f"It has been described already. Revise this into one message, keeping what is still true:\n{existing}": (
            existing and not options.last_message
        ),
        f"The author's reason: {reason}": reason,
        f"The last message was:\n{_quoted(options.last_message, 2 * room)}": options.last_message,
        f"Revise it as the author asks, without quoting them: {redact(options.feedback)}": options.feedback,
        f"Write in {options.language}, leaving the prefix and names as they are.": options.language,
    }
    return [note for note, wanted in notes.items() if wanted]


def _quoted(message: str, room: int) -> str:
    text = printable(message.encode(errors="replace").decode()).strip()
    return f"{redact(text.partition(chr(10))[0])}\n\n{body_of(text)}".strip()[:room]


def _body_note(inputs: Inputs) -> str:
    author, project = inputs.context.author_habit, inputs.context.project_habit
    whose, habit = ("author", author) if author.commits else ("project", project)
    manner = (
        "Write it in the manner and at the length of the examples."
        " Say what was wrong before, or what the change is for, as far as the change or the author shows it."
    )
    if (wanted := body_wanted(inputs)) == "no":
        return "Write the first line only." + " The body stays as it is." * bool(
            read_previous(inputs.options.previous).body
        )
    if wanted == "yes":
        return f"After a blank line, add a short body. {manner}"
    if inputs.options.feedback:
        return "Keep a body if the last message has one, unless the author asks otherwise."
    return (
        f"Of the {whose}'s last {habit.commits} commits, {habit.with_body} have a body."
        f" Add one if they would for a change like this, but none that only repeats the first line. {manner}"
    )


def _reply_note(inputs: Inputs) -> str:
    count = inputs.options.count
    what = f"{count} different messages, with a line of {SEPARATOR} between them" if count > 1 else "the message"
    return f"Reply with {what} and nothing else."
