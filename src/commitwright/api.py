"""The two functions that `import commitwright` offers. docs/python.md shows them in use."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from commitwright.engine.session import open_session
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.git.prepared import message_of
from commitwright.git.staged import read_change

__all__ = ["CommitwrightError", "Suggestion", "score", "suggest"]


def suggest(
    repo: str | PathLike[str] = ".",
    *,
    diff: str | bytes | None = None,
    model: str | None = None,
    hint: str = "",
    body: bool | None = None,
    type: str = "",
    scope: str | None = None,
    language: str | None = None,
    count: int = 1,
    amend: bool = False,
    revisions: str | None = None,
    dry_run: bool = False,
) -> Suggestion:
    """Writes a message for the change that is staged in `repo`, as `commitwright suggest` does.

    `diff`, `amend` or `revisions` picks another change. Without `model`, the user's settings decide; "none" asks for
    the draft. A `dry_run` sends nothing, and gives only the prompt. Failures raise `CommitwrightError`.
    """
    if not isinstance(body, bool | None):
        raise CommitwrightError("body should be True, False or None")
    if revisions == "":
        raise CommitwrightError("revisions is empty; give a range such as main..HEAD, or None for the staged change")
    patch = diff.encode(errors="replace") if isinstance(diff, str) else diff
    found, pending = read_change(Path(repo).expanduser(), diff=patch, amend=amend, revisions=revisions)
    notes: list[str] = []
    session = open_session(found, notes.append, model=model, language=language)
    previous = message_of(found, "HEAD") if found and amend else ""
    inputs = session.inputs(
        pending, session.options(hint, body=body, type=type, scope=scope, count=count, previous=previous)
    )
    suggestion = session.suggest(inputs, dry_run=dry_run)
    return replace(suggestion, notes=(*notes, *suggestion.notes))


def score(
    messages: Iterable[str],
    references: Iterable[str],
    *,
    convention: str | None = None,
    diffs: Iterable[str] | None = None,
) -> dict[str, Any]:
    """Scores messages against the real ones, and gives what one system's entry in `scores.json` holds.

    The `convention` is detected from the references unless it is given. `grounded` needs the `diffs`.
    """
    from commitwright.evaluation.scoring import score_messages

    if any(isinstance(texts, str | bytes) for texts in (messages, references, diffs)):
        raise CommitwrightError("score takes lists of texts; put a single one in a list")
    return score_messages(list(messages), list(references), convention, None if diffs is None else list(diffs))
