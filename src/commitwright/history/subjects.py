"""The subjects that people wrote, which are what style and examples are taken from."""

from collections.abc import Iterable

from commitwright.conventions.message import is_bot, subject_line
from commitwright.conventions.routine import is_routine
from commitwright.git.history import WINDOW, Entry, entries
from commitwright.git.repo import Repo


def human_subjects(commits: Iterable[Entry]) -> dict[str, str]:
    """By commit id, in the given order. Merges and bots' commits are left out."""
    return {
        commit.id: subject_line(commit.message)
        for commit in commits
        if len(commit.parents) <= 1 and not is_bot(commit.author)
    }


def subjects(repo: Repo, base: str | None) -> list[str]:
    """What style is detected from, newest first, for commands that need no index."""
    found = human_subjects(entries(repo, f"-{WINDOW}", base)) if base else {}
    return [subject for subject in found.values() if subject and not is_routine(subject)]
