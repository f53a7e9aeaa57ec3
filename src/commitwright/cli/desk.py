"""What the commands work from: a repository, its settings, and the model that those name."""

import os
import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from commitwright import settings
from commitwright.changes.diff import Change, parse, printable
from commitwright.changes.exclude import without
from commitwright.changes.secrets import redact
from commitwright.cli import say
from commitwright.errors import CommitwrightError
from commitwright.git import staged
from commitwright.git.repo import Repo
from commitwright.history.past import with_diffs
from commitwright.history.recall import Memory, index_folder, without_history
from commitwright.systems import SYSTEMS
from commitwright.systems.case import Case, Wishes, in_context
from commitwright.systems.model import Model, builtin_template
from commitwright.writers import is_local, open_writer
from commitwright.writers.base import Writer

Result = TypeVar("Result")

TIMEOUT = 30
MAX_HINT_CHARS = 2000

_READING_SECONDS = 2.0
_DIFF_CHARS = {"chat": 2400, "completion": 1000}
_TOKENS_A_LINE, _TOKENS_A_BODY = 80, 300


@dataclass(frozen=True)
class Desk:
    repo: Repo | None
    settings: settings.Settings
    notify: Callable[[str], None] = say

    @property
    def model_name(self) -> str | None:
        name = self.settings.get("model")
        return None if name in (None, "", "none") else str(name)

    def writer(self, name: str) -> Writer:
        get = self.settings.get
        memory = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "commitwright", "endpoints")
        return open_writer(name, get("base_url"), get("api_key"), deadline=get("timeout", TIMEOUT), memory=memory)

    def model(self, system: str, writer: Writer, wishes: Wishes) -> Model:
        rendering = writer.renderings[0]
        template = builtin_template(SYSTEMS[system].prompt or "", rendering).read_text(encoding="utf-8")
        tokens = wishes.count * (_TOKENS_A_LINE + _TOKENS_A_BODY * wishes.body)
        return Model(writer, template, rendering, _DIFF_CHARS[rendering], tokens, strict=True)

    def wishes(self, hint: str = "", **others: Any) -> Wishes:
        branch = staged.branch(self.repo) if self.repo else ""
        return Wishes(own_words(hint), language=self.settings.get("language", ""), branch=branch, **others)

    def visible(self, change: Change) -> Change:
        """The change without its excluded paths. If that is all of it, a stand-in that shows nothing of them."""
        kept = without(change, self.settings.get("exclude", ()))
        return kept or parse("diff --git a/excluded files b/excluded files")

    def case(self, pending: staged.Pending, wishes: Wishes) -> Case:
        if not (change := parse(pending.patch)):
            raise CommitwrightError("found no diff: it should be UTF-8 text from `git diff` or `diff -u`")
        change = self.visible(change)
        if self.repo is None:
            return in_context(change, without_history(change, self.settings.style), wishes)
        memory = Memory(self.repo, index_folder(self.repo), self.settings.style, _READING_SECONDS, self.notify)
        context = memory.recall(change, pending.base, staged.author(self.repo))
        if is_local(self.model_name or ""):
            context = with_diffs(self.repo, context, self.settings.get("exclude", ()))
        return in_context(change, context, wishes)

    def ask(self, system: str, case: Case, model: Model) -> list[str]:
        """A local model may have to be downloaded first, so only an endpoint is held to the timeout."""
        write = SYSTEMS[system].write
        limit = self.settings.get("timeout", TIMEOUT) + 2
        messages = write(case, model) if model.writer.concurrency == 1 else within(limit, lambda: write(case, model))
        if model.rejections:
            self.notify(f"set the model's message aside for another, because {model.rejections[0]}")
        return messages

    def write(self, case: Case) -> list[str]:
        """By the best method that the settings allow."""
        if self.model_name:
            return self.ask("commitwright", case, self.model("commitwright", self.writer(self.model_name), case.wishes))
        if case.wishes.language.lower() not in ("", "en", "english"):
            self.notify(f"the draft is in English; name a model for {case.wishes.language}")
        return SYSTEMS["draft"].write(case)

    def with_setting(self, key: str, default: Any) -> "Desk":
        return replace(self, settings=replace(self.settings, values={key: default, **self.settings.values}))


def open_desk(repo: Repo | None, notify: Callable[[str], None] = say, **flags: Any) -> Desk:
    found = settings.load(repo.path if repo else None, flags)
    for warning in found.warnings:
        notify(warning)
    return Desk(repo, found, notify)


def here() -> Repo:
    return staged.open_repo(Path.cwd())


def own_words(text: str) -> str:
    if len(text) > MAX_HINT_CHARS:
        raise CommitwrightError(f"a hint or feedback may have {MAX_HINT_CHARS} characters at most")
    return redact(printable(text.encode(errors="replace").decode())).strip()


def within(seconds: float, work: Callable[[], Result]) -> Result:
    """Gives up on work that no timeout of its own can end, such as a reply that trickles in."""
    results: list[Result] = []
    errors: list[BaseException] = []

    def run() -> None:
        try:
            results.append(work())
        except BaseException as error:
            errors.append(error)

    thread = threading.Thread(target=run, daemon=True)
    thread.start()
    thread.join(seconds)
    if results:
        return results[0]
    raise errors[0] if errors else CommitwrightError(f"no answer within {seconds:.0f} seconds; see the timeout setting")
