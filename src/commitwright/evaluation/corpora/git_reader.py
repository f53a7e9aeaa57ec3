"""Reads the commits of a git repository that pass a filter."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice

from commitwright.changes.diff import parse
from commitwright.conventions.message import body_of, subject_line
from commitwright.evaluation.corpora.commit import Commit, CommitFilter
from commitwright.git.history import entries, patches
from commitwright.git.repo import Repo

_BATCH_SIZE = 500


def read_git(repo: Repo, revision: str, name: str, commit_filter: CommitFilter) -> Iterator[Commit]:
    """Newest first, and never a parent before its child. Only commits whose message passes have their diff computed."""
    remaining = commit_filter.filters.newest or float("inf")
    with closing(entries(repo, "--date-order", revision)) as history:
        described = ((entry, subject_line(entry.message)) for entry in history)
        admitted = (
            (entry, subject)
            for entry, subject in described
            if commit_filter.admits(subject, entry.author, merge=len(entry.parents) > 1)
        )
        while batch := list(islice(admitted, int(min(_BATCH_SIZE, remaining)))):
            found = patches(repo, [entry.id for entry, _ in batch])
            for (entry, subject), (_, patch) in zip(batch, found, strict=True):
                if commit := commit_filter.keep(
                    name, entry.id, entry.time, subject, None if patch is None else parse(patch)
                ):
                    remaining -= 1
                    yield replace(commit, body=body_of(entry.message))
