"""Reads from git what the index does not keep."""

from collections.abc import Sequence
from dataclasses import replace

from commitwright.changes.compact import compact
from commitwright.changes.diff import parse
from commitwright.changes.exclude import without
from commitwright.conventions.message import subject_line
from commitwright.corpora.routine import is_routine
from commitwright.git.history import entries, patches
from commitwright.git.repo import Repo
from commitwright.history.context import Context
from commitwright.history.index import by_person
from commitwright.history.recall import WINDOW

_SHOWN = 3
_CHARS = 300


def subjects(repo: Repo, base: str | None) -> list[str]:
    """What style is detected from, newest first, for commands that need no index."""
    found = (
        (subject_line(entry.message) for entry in entries(repo, f"-{WINDOW}", base) if by_person(entry)) if base else ()
    )
    return [subject for subject in found if subject and not is_routine(subject)]


def with_diffs(repo: Repo, context: Context, exclude: Sequence[str] = ()) -> Context:
    """Adds a short form of their changes to the nearest precedents."""
    found = patches(repo, [precedent.commit for precedent in context.similar[:_SHOWN]])
    diffs = {commit: compact(without(parse(patch or ""), exclude), _CHARS) for commit, patch in found}
    return replace(context, similar=tuple(replace(item, diff=diffs.get(item.commit, "")) for item in context.similar))
