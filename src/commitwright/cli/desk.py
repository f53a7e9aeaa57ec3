"""What the commands work from: a repository, its settings, and the model that those name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from commitwright import settings
from commitwright.changes.diff import Change, FileChange, parse, printable
from commitwright.changes.secret_files import secret_warning
from commitwright.cli import say
from commitwright.conventions.hints import redact_hint
from commitwright.errors import CommitwrightError
from commitwright.git import staged
from commitwright.git.repo import Repo
from commitwright.history.recall import Memory, index_folder, without_history
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case, Wishes, in_context

MAX_HINT_CHARS = 2000
MAX_FILES = 100_000
MAX_PLAIN_LINES = 1_000_000

_READING_SECONDS, _READING_AHEAD_SECONDS = 2.0, 15.0
_ALL_EXCLUDED = (FileChange("excluded files", "excluded files"),)


@dataclass(frozen=True)
class Desk:
    repo: Repo | None
    settings: settings.Settings
    notify: Callable[[str], None] = say

    @property
    def model_name(self) -> str | None:
        name = self.settings.get("model")
        return None if name in (None, "", "none") else str(name)

    def wishes(self, hint: str = "", **others: Any) -> Wishes:
        branch = staged.branch(self.repo) if self.repo else ""
        return Wishes(
            own_words(hint, self.repo, self.notify), language=self.settings.get("language", ""), branch=branch, **others
        )

    def visible(self, change: Change) -> Change:
        """The change without its excluded paths. If that is all of it, a stand-in that shows nothing of them."""
        return self.settings.exclusions.visible(change) or _ALL_EXCLUDED

    def case(self, pending: staged.Pending, wishes: Wishes) -> Case:
        if not (change := parse(_within_limits(pending.patch))):
            raise CommitwrightError("found no diff: it should be UTF-8 text from `git diff` or `diff -u`")
        change = self.visible(change)
        if warning := secret_warning(change):
            self.notify(warning)
        if self.repo is None:
            return in_context(change, without_history(change, self.settings.style), wishes)
        context = self._memory(self.repo, _READING_SECONDS).recall(change, pending.base, staged.author(self.repo))
        return in_context(change, context, wishes)

    def read_history(self) -> None:
        """Builds the index and the classifier, which the first suggestion would otherwise wait for."""
        if self.repo:
            self._memory(self.repo, _READING_AHEAD_SECONDS).recall(_ALL_EXCLUDED, self.repo.resolve("HEAD"))

    def _memory(self, repo: Repo, seconds: float) -> Memory:
        exclusions = self.settings.exclusions
        return Memory(repo, index_folder(repo, exclusions), self.settings.style, exclusions, seconds, self.notify)

    def write(self, case: Case) -> list[str]:
        """By the best method that the settings allow."""
        if case.change is _ALL_EXCLUDED:
            self.notify("every file of the change is excluded, so there is nothing to describe it by")
        elif self.model_name:
            from commitwright.cli import asking  # a draft does not wait for these imports

            writer = asking.writer(self, self.model_name)
            return asking.ask(self, "commitwright", case, asking.model("commitwright", writer, case.wishes))
        if not in_english(case.wishes):
            self.notify(f"the draft is in English; name a model for {case.wishes.language}")
        return SYSTEMS["draft"].write(case)

    def with_setting(self, key: str, default: Any) -> "Desk":
        return replace(self, settings=replace(self.settings, values={key: default, **self.settings.values}))


def _within_limits(patch: str) -> str:
    files = f"\n{patch}".count("\ndiff --git ")
    if not files and patch.count("\n") > MAX_PLAIN_LINES:
        raise CommitwrightError(f"a diff that is not from git may have {MAX_PLAIN_LINES:,} lines at most")
    if (files or patch.count("\n+++ ")) > MAX_FILES:
        raise CommitwrightError(f"the diff is over the limit of {MAX_FILES:,} files: commit it in parts")
    return patch


def open_desk(repo: Repo | None, notify: Callable[[str], None] = say, **flags: Any) -> Desk:
    found = settings.load(repo.path if repo else None, flags)
    for warning in found.warnings:
        notify(warning)
    return Desk(repo, found, notify)


def here() -> Repo:
    return staged.open_repo(Path.cwd())


def in_english(wishes: Wishes) -> bool:
    return wishes.language.lower() in ("", "en", "english")


def own_words(text: str, repo: Repo | None = None, notify: Callable[[str], None] = say) -> str:
    if len(text) > MAX_HINT_CHARS:
        raise CommitwrightError(f"a hint or feedback may have {MAX_HINT_CHARS} characters at most")
    typed = printable(text.encode(errors="replace").decode()).strip()
    redacted = redact_hint(typed, lambda name: bool(repo and repo.resolve(name)))
    if redacted != typed:
        notify("a part of what you typed looks like a secret, and was redacted")
    return redacted
