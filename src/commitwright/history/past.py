"""Reads from git what the index does not keep."""

from commitwright.conventions.message import subject_line
from commitwright.corpora.routine import is_routine
from commitwright.git.history import entries
from commitwright.git.repo import Repo
from commitwright.history.index import by_person
from commitwright.history.recall import WINDOW


def subjects(repo: Repo, base: str | None) -> list[str]:
    """What style is detected from, newest first, for commands that need no index."""
    found = (
        (subject_line(entry.message) for entry in entries(repo, f"-{WINDOW}", base) if by_person(entry)) if base else ()
    )
    return [subject for subject in found if subject and not is_routine(subject)]
