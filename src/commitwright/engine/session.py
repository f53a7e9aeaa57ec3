"""A repository with the user's settings. It gathers what the engine needs, and opens the model that they name."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from commitwright import settings
from commitwright.changes.diff import Change, FileChange, printable
from commitwright.changes.pending import pending_change
from commitwright.changes.secret_warning import secret_warning
from commitwright.conventions.hints import redact_hint
from commitwright.engine.chosen_prefix import with_chosen_prefix
from commitwright.engine.inputs import Inputs, Options, in_context
from commitwright.engine.limits import MAX_CANDIDATES, MAX_HINT_CHARS
from commitwright.engine.method import Method
from commitwright.engine.suggest import COMMITWRIGHT, DRAFT
from commitwright.engine.suggestion import Suggestion
from commitwright.errors import CommitwrightError
from commitwright.folders import user_cache
from commitwright.git import staged
from commitwright.git.repo import Repo
from commitwright.history.index import HistoryIndex, index_folder, without_history

if TYPE_CHECKING:
    from commitwright.engine.prompter import PromptSettings
    from commitwright.models.base import Backend

TIMEOUT_SECONDS = 30
GRACE_SECONDS = 2
"""A model's own timeout gives a better error, so ours comes this much later."""

_READING_SECONDS, _READING_AHEAD_SECONDS = 2.0, 15.0
_ALL_EXCLUDED = (FileChange("excluded files", "excluded files"),)


@dataclass(frozen=True)
class Session:
    repo: Repo | None
    settings: settings.Settings
    notify: Callable[[str], None]
    """Gets what the user should hear at once, before any wait for a model."""
    hidden: frozenset[str] = frozenset()
    """Commits that are no examples of the project's style."""

    @property
    def model_name(self) -> str | None:
        name = self.settings.get("model")
        return None if name in (None, "", "none") else str(name)

    def with_setting(self, key: str, value: Any) -> "Session":
        return replace(self, settings=replace(self.settings, values={**self.settings.values, key: value}))

    def options(self, hint: str = "", *, body: bool | None = None, **others: Any) -> Options:
        get = self.settings.get
        options = Options(
            self.typed_text(hint),
            language=get("language", ""),
            body={"always": True, "never": False}.get(get("body")) if body is None else body,
            instructions=get("instructions", ""),
            branch=staged.branch(self.repo) if self.repo else "",
            **others,
        )
        if not 1 <= options.count <= MAX_CANDIDATES:
            raise CommitwrightError(f"the number of messages should be from 1 to {MAX_CANDIDATES}")
        return options

    def typed_text(self, text: str) -> str:
        """A hint or feedback, without its secrets."""
        if len(text) > MAX_HINT_CHARS:
            raise CommitwrightError(f"a hint or feedback may have {MAX_HINT_CHARS} characters at most")
        typed = printable(text.encode(errors="replace").decode()).strip()
        redacted = redact_hint(typed, lambda name: bool(self.repo and self.repo.resolve(name)))
        if redacted != typed:
            self.notify("a part of what you typed looks like a secret, and was redacted")
        return redacted

    def visible(self, change: Change) -> Change:
        """The change without its excluded paths. If that is all of it, a stand-in that shows nothing of them."""
        return self.settings.exclusions.visible(change) or _ALL_EXCLUDED

    def inputs(self, pending: staged.Pending, options: Options, *, quick: bool = False) -> Inputs:
        """Parses the change and looks it up in the history.

        `quick` is for someone who waits to commit: a history that is not indexed yet is then read over several runs.
        """
        change = pending_change(self.repo, pending, self.visible)
        existing = (options.previous,) if options.previous else pending.messages
        is_whole = change is not _ALL_EXCLUDED and len(change) == f"\n{pending.patch}".count("\ndiff --git ")
        if existing and is_whole:  # a message may tell what an excluded file holds
            options = replace(options, existing=existing)
        if warning := secret_warning(change):
            self.notify(warning)
        if self.repo is None:
            context = without_history(change, self.settings.style)
        else:
            index = self._index(self.repo, _READING_SECONDS, in_steps=quick)
            context = index.query(change, pending.base, staged.author(self.repo))
        if not is_whole:
            context = replace(context, reverted=None)
        return in_context(change, context, with_chosen_prefix(options, context))

    def read_history(self) -> None:
        """Builds the index and the classifier, which the first suggestion would otherwise wait for."""
        if self.repo:
            self._index(self.repo, _READING_AHEAD_SECONDS).query(_ALL_EXCLUDED, self.repo.resolve("HEAD"))

    def suggest(
        self,
        inputs: Inputs,
        method: Method = COMMITWRIGHT,
        prompt_settings: "PromptSettings | None" = None,
        *,
        dry_run: bool = False,
    ) -> Suggestion:
        """Runs a method with the user's model. A `dry_run` sends nothing, and gives only the prompt."""
        if inputs.change is _ALL_EXCLUDED and not dry_run:
            note = "every file of the change is excluded, so there is nothing to describe it by"
            return Suggestion(DRAFT.write(inputs, None).messages[:1], notes=(note,), sure=False)
        if method.template is None or not (self.model_name or dry_run):
            suggestion = method.write(inputs, None)
            if method is COMMITWRIGHT and not self.settings.get("model"):
                self._mention_setup()
        else:
            chosen = prompt_settings or self.prompt_settings(method.template.name, inputs.options)
            if dry_run:
                return Suggestion((), chosen.render(method.template.fill(inputs, chosen.rendering)))
            suggestion = self._ask(inputs, method, chosen)
        return replace(suggestion, messages=suggestion.messages[: inputs.options.count])

    def prompt_settings(self, template: str, options: Options) -> "PromptSettings":
        from commitwright.engine.budgets import default_settings, format_for, room_for_diff

        name, get = self.resolved_model(), self.settings.get
        room = room_for_diff(name, get("base_url"), get("providers"))
        found = default_settings(template, format_for(name, options), options, room)
        return replace(found, diff_chars=get("diff_chars", found.diff_chars)) if found.rendering == "chat" else found

    def tuned_metadata(self) -> dict[str, Any] | None:
        """How the repository's tuned model was made, if the settings name that model."""
        from commitwright.models import checkpoint

        return (
            checkpoint.load_metadata(checkpoint.folder_in(self.repo))
            if self.model_name == "local" and self.repo
            else None
        )

    def resolved_model(self) -> str:
        """The model's name, in which `local` has become the repository's tuned model if there is one."""
        from commitwright.models import checkpoint

        return (
            f"local:{checkpoint.folder_in(self.repo)}" if self.repo and self.tuned_metadata() else self.model_name or ""
        )

    def backend(self, name: str | None = None) -> "Backend":
        """The user's model, unless another is named."""
        from commitwright.models import open_backend
        from commitwright.models.routing import url_of

        name, get = name or self.resolved_model(), self.settings.get
        url = url_of("openai", get("providers", {})) if name.startswith("openai:") else get("base_url", "")
        return open_backend(
            name,
            get("base_url"),
            self.settings.api_key_for(url),
            deadline=get("timeout", TIMEOUT_SECONDS),
            memory=user_cache() / "endpoints",
            long_running=False,
            urls=get("providers"),
            headers=get("headers"),
            reasoning_effort=get("reasoning_effort"),
        )

    def _mention_setup(self) -> None:
        """Once in each repository, and never where that cannot be recorded."""
        if self.repo:
            with suppress(OSError):
                (folder := self.repo.common_dir / "commitwright").mkdir(exist_ok=True)
                (folder / "setup-mentioned").touch(exist_ok=False)
                self.notify(
                    "this draft comes from rules; `commitwright setup` connects a model, which writes better ones"
                )

    def _ask(self, inputs: Inputs, method: Method, chosen: "PromptSettings") -> Suggestion:
        """A local model may have to be downloaded first, so only an endpoint is held to the timeout."""
        from commitwright.engine.deadline import within
        from commitwright.engine.prompter import Prompter

        prompter = Prompter(self.backend(), chosen, strict=True)
        if prompter.backend.local:
            return method.write(inputs, prompter)
        limit = self.settings.get("timeout", TIMEOUT_SECONDS) + GRACE_SECONDS
        return within(limit, lambda: method.write(inputs, prompter))

    def _index(self, repo: Repo, seconds: float, *, in_steps: bool = False) -> HistoryIndex:
        exclusions = self.settings.exclusions
        folder = index_folder(repo, exclusions)
        return HistoryIndex(repo, folder, self.settings.style, exclusions, seconds, self.notify, self.hidden, in_steps)


def open_session(repo: Repo | None, notify: Callable[[str], None], **flags: Any) -> Session:
    found = settings.load(repo.path if repo else None, flags)
    for warning in found.warnings:
        notify(warning)
    return Session(repo, found, notify)
