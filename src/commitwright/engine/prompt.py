"""What the model is told about a change and its project."""

from functools import partial

from commitwright.changes.compact import compact
from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.header import Header
from commitwright.conventions.hints import read_hint
from commitwright.conventions.trailers import announces_breaking, split_trailers
from commitwright.engine.draft.analysis import ChangeAnalysis
from commitwright.engine.inputs import Inputs
from commitwright.engine.prompter import Prompt
from commitwright.engine.small_model.digest import digest, key_words

SEPARATOR = "---"

_SIMILAR, _SAME_FILES, _EXAMPLES = 4, 3, 7
_DIGEST_SHARE = 0.36
_LAST_MESSAGE_CHARS = 2000


def chat_prompt(inputs: Inputs) -> Prompt:
    return Prompt(partial(chat_slots, inputs))


def completion_prompt(inputs: Inputs) -> Prompt:
    return Prompt(partial(completion_slots, inputs, ChangeAnalysis(inputs.change, inputs.context)), opening(inputs))


def chat_slots(inputs: Inputs, budget: int) -> dict[str, str]:
    return {
        "format": _format(inputs),
        "precedents": "\n".join(line[:120] for line in examples(inputs)) or "(none yet)",
        "diff": compact(inputs.change, budget),
        "notes": "\n".join(_notes(inputs)),
    }


def completion_slots(inputs: Inputs, analysis: ChangeAnalysis, budget: int) -> dict[str, str]:
    """Tuned models have learned this layout, so a change to it needs a new `models.checkpoint.FORMAT`."""
    near = dict.fromkeys(inputs.context.style.subject_of(item.message)[:80] for item in inputs.context.similar[:2])
    why = f"\nWhy: {reason}" if (reason := _reason(inputs)) else ""
    return {
        "format": _format(inputs),
        "precedents": "".join(f"Earlier commit: {subject}\n" for subject in reversed(near)),
        "diff": digest(analysis, int(budget * _DIGEST_SHARE)),
        "notes": f"\nKey words: {' '.join(key_words(analysis))}{why}",
    }


def examples(inputs: Inputs) -> list[str]:
    """The nearest subjects that are in the current convention, filled up with the latest."""
    context = inputs.context
    near = [item.message for item in (*context.similar[:_SIMILAR], *context.same_files[:_SAME_FILES])]
    return [line for line in dict.fromkeys((*near, *context.recent)) if context.style.follows(line)][:_EXAMPLES]


def opening(inputs: Inputs) -> str:
    """The predicted prefix. A small model needs it forced; a strong one does better with a mere hint."""
    return CONVENTIONS[inputs.convention].format(Header(inputs.type, inputs.scope, "")).strip()


def _format(inputs: Inputs) -> str:
    style = inputs.context.style
    return f"{CONVENTIONS[style.convention].PATTERN}; at most {style.max_length} characters"


def _reason(inputs: Inputs) -> str:
    """The hint without the names and ids in its trailers, which code adds. What breaks is worth knowing."""
    hint = read_hint(inputs.options.hint)
    return redact("\n".join([hint.text, *filter(announces_breaking, hint.trailers)]).strip())


def _last_message(inputs: Inputs) -> str:
    line, _, body = printable(inputs.options.last_message.encode(errors="replace").decode()).partition("\n")
    return redact(f"{line}\n\n{split_trailers(body)[0]}".strip())[:_LAST_MESSAGE_CHARS]


def _notes(inputs: Inputs) -> list[str]:
    style, options = inputs.context.style, inputs.options
    what = "a first line, a blank line and a short body on what changed and why" if options.body else "one line"
    several = f"{options.count} different messages, with a line of {SEPARATOR} between them, each"
    reason, kind = _reason(inputs), inputs.type
    notes = {
        f"Start with one of: {', '.join(style.types)[:300]}.": style.types,
        f"Scopes: {', '.join(style.scopes)[:400]}.": style.scopes,
        f'History suggests starting with "{opening(inputs)}"; choose otherwise if the change calls for it.': kind,
        f"The author's reason: {reason}": reason,
        f"The last message was:\n{_last_message(inputs)}": options.last_message,
        f"Revise it as the author asks, without quoting them: {redact(options.feedback)}": options.feedback,
        f"Write in {options.language}, leaving the prefix and names as they are.": options.language,
        f"Reply with only {several if options.count > 1 else 'the message:'} {what}.": True,
    }
    return [note for note, wanted in notes.items() if wanted]
