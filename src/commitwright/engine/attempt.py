"""One attempt to commit: the messages on offer, and the care that none which a person wrote is lost."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from commitwright.conventions.hints import Hint, read_hint
from commitwright.conventions.previous import is_squash, read_previous
from commitwright.conventions.trailers import contains, extend_body, split_trailers
from commitwright.engine.author_words import with_hint
from commitwright.engine.inputs import Inputs
from commitwright.errors import CommitwrightError
from commitwright.git import porcelain
from commitwright.git.flags import CommitFlags
from commitwright.git.message_file import cleanup_for
from commitwright.git.prepared import git_path
from commitwright.git.repo import Repo
from commitwright.git.saved import Origin, Saved, SavedMessages, change_id
from commitwright.git.staged import Pending

_OFFERED_FOR_SECONDS = 14 * 24 * 3600
_MOST_UNRELATED = 5
_RECENT_COMMITS = 50


@dataclass(frozen=True)
class Offer:
    text: str
    """As git is to get it."""
    label: str = ""
    """Says where a person's message comes from. A generated one has none."""
    files: tuple[Path, ...] = ()
    """Where it is saved, and then its earlier versions."""


class Attempt:
    def __init__(
        self,
        repo: Repo,
        flags: CommitFlags,
        pending: Pending,
        inputs: Inputs,
        write: Callable[[Inputs, bool], Sequence[str]],
        fresh: bool = False,
    ) -> None:
        """`write` is told whether its messages have to be new. If `fresh`, new ones come before all others."""
        self.repo, self.flags, self.inputs, self._write, self._fresh = repo, flags, inputs, write, fresh
        self._store = SavedMessages(repo, flags)
        paths = [file.path for file in inputs.change]
        self._origin = Origin(change_id(pending), pending.base, paths, inputs.options.hint, inputs.options.previous)
        self._saved = self._store.all()
        cleanup_for(repo, flags)  # a wrong mode is better named before the editor than after it

    def for_this_change(self) -> list[Offer]:
        """The saved messages that may be committed unseen. A new hint outdates one that nobody edited."""
        usable = [one for one in self._saved if self._is_usable(one)]
        usable.sort(key=lambda one: (not one.edited, not one.hint))
        return [self._offer(one, "kept from the last try at this change") for one in usable]

    def for_other_changes(self) -> tuple[list[Offer], list[Offer]]:
        """A person's messages for what looks like an earlier state of this change, and their other recent ones."""
        typed = [one for one in self._saved if self._has_own_words(one) and not self._is_usable(one)]
        if not typed:
            return [], []
        committed = self.repo.ask("rev-list", f"--max-count={_RECENT_COMMITS}", "--format=%B", "HEAD", "--") or ""
        related = [one for one in typed if self._is_related(one) and (one.edited or not self._origin.hint)]
        unrelated = [
            one
            for one in typed
            if one not in related
            and time.time() - one.path.stat().st_mtime < _OFFERED_FOR_SECONDS
            and f"\n{one.text.strip()}\n" not in committed
        ]
        return (
            [self._offer(one, "written before the staged files last changed") for one in related],
            [
                self._offer(
                    one, "written from an earlier hint" if self._is_related(one) else "written for another change"
                )
                for one in unrelated[:_MOST_UNRELATED]
            ],
        )

    def prepared(self) -> list[Offer]:
        """The whole of the message that git would start from, if there is one."""
        if not (previous := self.inputs.options.previous):
            return []
        text = with_hint(previous, read_hint(self.inputs.options.hint), self.inputs.context.style)
        return [Offer(_ended(text), "that the commit has now" if self.flags.amend else "that git prepared")]

    def offers(self, notify: Callable[[str], None]) -> list[Offer]:
        """The best first. No model is asked if there is a message for this very change already."""
        certain = self.for_this_change()
        related, unrelated = self.for_other_changes()
        options = self.inputs.options
        if self._fresh:
            return distinct([*self.generate(fresh=True), *certain, *related, *self.prepared(), *unrelated])
        if options.previous and not self.flags.amend and not is_squash(options.previous):
            return distinct([*certain, *related, *self.prepared(), *unrelated])
        try:
            generated = [] if certain and not options.hint else self.generate()[: options.count]
        except CommitwrightError as error:
            if not (certain or related):
                raise
            notify(f"no new message was written: {error}")
            generated = []
        return distinct([*certain, *related, *generated, *self.prepared(), *unrelated])

    def unattended(self) -> Offer:
        """The message to commit without asking, which is never one that was written for another change."""
        if self._fresh:
            return self.generate(fresh=True)[0]
        previous = self.inputs.options.previous
        keeps_whole = not self.flags.amend and not is_squash(previous)
        return (self.for_this_change() or (self.prepared() if keeps_whole else []) or self.generate())[0]

    def generate(self, *, fresh: bool = False) -> list[Offer]:
        return [Offer(_ended(message)) for message in self._write(self.inputs, fresh)]

    def revise(self, offer: Offer, feedback: str) -> list[Offer]:
        """A person's message keeps its body and trailers through this revision and any later one."""
        if offer.label and (offer.files or not read_previous(offer.text).worded_by_git):
            self.inputs = replace(self.inputs, options=replace(self.inputs.options, previous=offer.text))
        options = replace(self.inputs.options, feedback=feedback, last_message=offer.text)
        return [Offer(_ended(message)) for message in self._write(replace(self.inputs, options=options), True)]

    def edit(self, offer: Offer) -> Offer:
        path = self._store.add(offer.text, self._origin, to_edit=True)
        unedited, finished = path.read_bytes(), False
        try:
            porcelain.edit(self.repo, path)
            finished = True
        finally:
            content = path.read_bytes() if path.exists() else b""
            if not content.strip() or (content == unedited and not finished):
                self._store.remove(path)
        if not path.exists() or not (text := self._store.read(path).text).strip():
            raise CommitwrightError("the edited message is empty")
        return Offer(text, "that you edited", (path, *offer.files))

    def save(self, offer: Offer) -> Offer:
        """A saved message gets a second file if it is now chosen for another change, or has gained trailers."""
        saved = self._store.read(offer.files[0]) if offer.files else None
        if saved and saved.text == offer.text and saved.change == self._origin.change:
            return offer
        return replace(offer, files=(self._store.add(offer.text, self._origin), *offer.files))

    def commit(self, offer: Offer) -> int:
        """Git's exit status. Only a new commit removes saved messages, and none with a person's words that it lacks."""
        gits_file, status = git_path(self.repo, "COMMIT_EDITMSG"), 1
        stamp, head, arguments = _stamp(gits_file), self.repo.resolve("HEAD"), self.flags.arguments
        if cleanup_for(self.repo, self.flags, offer.text).would_drop_lines(offer.text, edited=bool(self.flags.edit)):
            arguments += ("--cleanup=scissors",)  # keeps a line such as `#130 ...`, and still cuts git's own notes
        try:
            status = porcelain.commit(self.repo, offer.text, arguments)
        finally:
            if status and self.flags.edit and _stamp(gits_file) != stamp:  # git ran the editor itself
                self._store.add(offer.text, self._origin, to_edit=True).write_bytes(gits_file.read_bytes())
        if not status and self.repo.resolve("HEAD") != head:  # --dry-run succeeds too
            own = [one for one in self._saved if self._is_for_this(one)]
            uses_edit = any(one.edited and one.path in offer.files for one in own)
            outdated = [
                one for one in self._saved if not self._has_own_words(one) and one.hint and self._is_related(one)
            ]
            outdated += [one for one in own if uses_edit or not self._has_own_words(one)]
            for path in [*offer.files, *(one.path for one in outdated)]:
                self._store.remove(path)
        return status

    def _offer(self, saved: Saved, label: str) -> Offer:
        """With the trailers of a hint that its author had not given then, and the body that they had not seen."""
        text, hint = saved.text, read_hint(self._origin.hint)
        if self._origin.previous and (not saved.origin or saved.origin.previous != self._origin.previous):
            line, _, body = text.partition("\n")
            paragraphs, blocks = split_trailers(read_previous(self._origin.previous).body)
            trailers = [trailer for block in blocks for trailer in re.split(r"\n(?![ \t])", block)]
            text = f"{line}\n\n{extend_body(body, [paragraphs], trailers)}".rstrip("\n") + "\n"
        if hint.trailers and (not saved.origin or saved.origin.hint != self._origin.hint):
            text = _ended(with_hint(text, Hint("", hint.trailers), self.inputs.context.style))
        return Offer(text, label, (saved.path,))

    def _has_own_words(self, saved: Saved) -> bool:
        """Whether it has an edit, or a hint that was not given again."""
        return saved.edited or not contains(self._origin.hint, saved.hint)

    def _is_usable(self, saved: Saved) -> bool:
        return self._is_for_this(saved) and (saved.edited or not self._origin.hint)

    def _is_for_this(self, saved: Saved) -> bool:
        """The same change may have been committed meanwhile, under a newer message that is now being amended."""
        if saved.change != self._origin.change:
            return False
        if saved.origin:
            return saved.origin.previous == self._origin.previous
        return not self.flags.amend or self._is_newer_than_head(saved)

    def _is_related(self, saved: Saved) -> bool:
        if (origin := saved.origin) is None:
            return self._is_newer_than_head(saved)
        same_start = (origin.base, origin.previous) == (self._origin.base, self._origin.previous)
        return same_start and not set(origin.paths).isdisjoint(self._origin.paths)

    def _is_newer_than_head(self, saved: Saved) -> bool:
        committed_at = (self.repo.ask("rev-list", "--max-count=1", "--timestamp", "HEAD", "--") or "0").split()[0]
        return saved.path.stat().st_mtime >= int(committed_at)


def distinct(offers: Sequence[Offer]) -> list[Offer]:
    first: dict[str, Offer] = {}
    for offer in offers:
        first.setdefault(offer.text, offer)
    return list(first.values())


def _ended(message: str) -> str:
    return message if message.endswith("\n") else f"{message}\n"


def _stamp(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None
