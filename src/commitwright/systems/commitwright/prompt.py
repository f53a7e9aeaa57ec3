"""What the model is told about a change and its project."""

from commitwright.changes.compact import compact
from commitwright.changes.diff import printable
from commitwright.changes.secrets import redact
from commitwright.conventions import CONVENTIONS
from commitwright.conventions.header import Header
from commitwright.conventions.hints import read_hint
from commitwright.conventions.trailers import announces_breaking, split_trailers
from commitwright.systems.case import Case
from commitwright.systems.commitwright.digest import digest, key_words
from commitwright.systems.draft.view import View

SEPARATOR = "---"

_SIMILAR, _SAME_FILES, _EXAMPLES = 4, 3, 7
_DIGEST_SHARE = 0.36
_LAST_MESSAGE_CHARS = 2000


def chat_slots(case: Case, budget: int) -> dict[str, str]:
    return {
        "format": _format(case),
        "precedents": "\n".join(line[:120] for line in examples(case)) or "(none yet)",
        "diff": compact(case.change, budget),
        "notes": "\n".join(_notes(case)),
    }


def completion_slots(case: Case, view: View, budget: int) -> dict[str, str]:
    """Tuned models have learned this layout, so a change to it needs a new `tuning.kept.FORMAT`."""
    near = dict.fromkeys(case.context.style.subject_of(item.message)[:80] for item in case.context.similar[:2])
    why = f"\nWhy: {reason}" if (reason := _reason(case)) else ""
    return {
        "format": _format(case),
        "precedents": "".join(f"Earlier commit: {subject}\n" for subject in reversed(near)),
        "diff": digest(view, int(budget * _DIGEST_SHARE)),
        "notes": f"\nKey words: {' '.join(key_words(view))}{why}",
    }


def examples(case: Case) -> list[str]:
    """The nearest subjects that are in the current convention, filled up with the latest."""
    context = case.context
    near = [item.message for item in (*context.similar[:_SIMILAR], *context.same_files[:_SAME_FILES])]
    return [line for line in dict.fromkeys((*near, *context.recent)) if context.style.follows(line)][:_EXAMPLES]


def opening(case: Case) -> str:
    """The predicted prefix. A small model needs it forced; a strong one does better with a mere hint."""
    return CONVENTIONS[case.convention].format(Header(case.type, case.scope, "")).strip()


def _format(case: Case) -> str:
    style = case.context.style
    return f"{CONVENTIONS[style.convention].PATTERN}; at most {style.max_length} characters"


def _reason(case: Case) -> str:
    """The hint without the names and ids in its trailers, which code adds. What breaks is worth knowing."""
    hint = read_hint(case.wishes.hint)
    return redact("\n".join([hint.text, *filter(announces_breaking, hint.trailers)]).strip())


def _last_message(case: Case) -> str:
    line, _, body = printable(case.wishes.last_message.encode(errors="replace").decode()).partition("\n")
    return redact(f"{line}\n\n{split_trailers(body)[0]}".strip())[:_LAST_MESSAGE_CHARS]


def _notes(case: Case) -> list[str]:
    style, wishes = case.context.style, case.wishes
    what = "a first line, a blank line and a short body on what changed and why" if wishes.body else "one line"
    several = f"{wishes.count} different messages, with a line of {SEPARATOR} between them, each"
    reason = _reason(case)
    notes = {
        f"Start with one of: {', '.join(style.types)[:300]}.": style.types,
        f"Scopes: {', '.join(style.scopes)[:400]}.": style.scopes,
        f'History suggests starting with "{opening(case)}"; choose otherwise if the change calls for it.': case.type,
        f"The author's reason: {reason}": reason,
        f"The last message was:\n{_last_message(case)}": wishes.last_message,
        f"Revise it as the author asks, without quoting them: {redact(wishes.feedback)}": wishes.feedback,
        f"Write in {wishes.language}, leaving the prefix and names as they are.": wishes.language,
        f"Reply with only {several if wishes.count > 1 else 'the message:'} {what}.": True,
    }
    return [note for note, wanted in notes.items() if wanted]
