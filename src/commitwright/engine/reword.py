"""Proposes a better message for a commit, from its diff and its old message. Nothing that the old one says is lost."""

import re
from dataclasses import dataclass, replace

from commitwright.changes.words import words
from commitwright.conventions import angular
from commitwright.conventions.placeholders import is_placeholder, telling_words, without_wip
from commitwright.conventions.previous import read_previous, split_subject, split_tags
from commitwright.conventions.trailers import extend_body
from commitwright.engine.author_words import hinted_header, wrap
from commitwright.engine.branch_history import BranchHistory
from commitwright.engine.inputs import Inputs
from commitwright.engine.suggestion import UNSURE_NOTE
from commitwright.errors import CommitwrightError
from commitwright.git import staged
from commitwright.git.commit_object import Commit
from commitwright.git.repo import Repo
from commitwright.git.rewording import Selection

_STEM_CHARS = 5
_JOINING_WORDS = frozenset(("are", "as", "be", "by", "into", "its", "so", "that", "was", "when", "which", "while"))
_AUTOSQUASH = re.compile(r"(?:(?:fixup|squash|amend)! )+(.+)")
_DOUBT = "check the message"


@dataclass(frozen=True)
class Proposal:
    commit: Commit
    reason: str
    """Why the old message should go, or why it stays."""
    message: str | None = None
    """None if the old one stays."""
    sure: bool = True
    notes: tuple[str, ...] = ()
    prompt: str | None = None


def propose(
    repo: Repo, history: BranchHistory, selection: Selection, commit: Commit, *, always: bool, dry_run: bool = False
) -> Proposal:
    """With `always`, a good message gets a proposal too. A `dry_run` sends nothing, and gives only the prompt."""
    if reason := _reason_to_stay(commit, selection):
        return Proposal(commit, reason)
    fault = history.fault_of(commit.message)
    if not (fault or always):
        return Proposal(commit, "no fault found")
    try:
        pending = staged.between(repo, commit.id)
    except CommitwrightError as error:  # the commit is empty, or too large
        return Proposal(commit, str(error).replace(commit.id, "it").partition(": ")[0])
    session = replace(history.session, repo=Repo(repo.path, commit.author_variables()))
    line, newline, rest = commit.message.replace("\r\n", "\n").strip("\n").partition("\n")
    old = (without_wip(line) or "wip") + newline + rest
    previous = read_previous(old)
    # Asked for a body, a model would replace the author's.
    options = session.options(previous=old, body=False if previous.body else None)
    inputs = session.inputs(replace(pending, base=history.newest), replace(options, branch=selection.branch))
    if dry_run:
        return Proposal(commit, fault, prompt=session.suggest(inputs, dry_run=True).prompt)
    if not session.model_name:
        inputs = with_subject_as_hint(inputs, previous.subject)
    suggestion = session.suggest(inputs)
    read_both = suggestion.exchanges and suggestion.sure and inputs.options.existing
    understood = "\n".join(f"{file.path}\n{file.hunks}" for file in inputs.change) if read_both else ""
    message = _with_what_is_missing(suggestion.message, previous.subject, understood).strip("\n") + "\n"
    if message.strip() == commit.message.strip():
        return Proposal(commit, "no better message was found")
    sure = suggestion.sure and not any(note.startswith(_DOUBT) for note in suggestion.notes)
    notes = tuple(note for note in suggestion.notes if note != UNSURE_NOTE)
    return Proposal(commit, fault or "you asked for all", message, sure, notes)


def with_subject_as_hint(inputs: Inputs, subject: str) -> Inputs:
    """Where a person has said what the change does, the draft only puts their words into the project's form."""
    hinted = replace(inputs, options=replace(inputs.options, hint=subject))
    return hinted if not is_placeholder(subject) and hinted_header(hinted) else inputs


def _reason_to_stay(commit: Commit, selection: Selection) -> str:
    """Git acts on some first lines, so not even a request for all changes them."""
    previous = read_previous(commit.message)
    if previous.worded_by_git:
        return "git worded it"
    line = (*selection.commits, *selection.later)
    for later in line[line.index(commit) + 1 :]:
        if (named := _AUTOSQUASH.match(later.message)) and (
            previous.subject.startswith(named[1].strip()) or commit.id.startswith(named[1].strip())
        ):
            return f"{later.id[:8]} names it for `git rebase --autosquash`"
    return ""


def _with_what_is_missing(message: str, old_subject: str, understood: str) -> str:
    """Moves the old subject into the body, unless its words are in the new message or in a diff that a model read."""
    stems = {word[:_STEM_CHARS] for word in words(f"{message}\n{understood}")}
    old_subject = split_tags(old_subject, "angular")[1]  # the new first line has the tags
    scope = header.scope if (header := angular.parse(old_subject)) else ""
    telling = {*telling_words(old_subject), *words(scope)} - _JOINING_WORDS
    if all(word[:_STEM_CHARS] in stems if word.isalpha() else word in message for word in telling):
        return message
    line, body = split_subject(message)
    return f"{line}\n\n{extend_body(body, [wrap(old_subject)], [])}"
