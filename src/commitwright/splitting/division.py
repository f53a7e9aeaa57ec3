"""A change with its hunks, and the commits that a plan makes of them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from commitwright.changes.diff import Change, parse
from commitwright.errors import CommitwrightError
from commitwright.git import trees
from commitwright.git.repo import Repo
from commitwright.splitting.hunks import Hunk, hunks_of

MAX_FILES = 1000
MAX_HUNKS = 3000

Group = list[Hunk]


@dataclass(frozen=True)
class PlannedCommit:
    hunks: Group
    message: str = ""
    is_edited: bool = False
    """Whether the user wrote the message, or a part of it."""


Plan = list[PlannedCommit]


def refuse_too_many_files(comparison: trees.Comparison) -> None:
    if len(comparison.pairs) > MAX_FILES:
        raise CommitwrightError(f"split takes {MAX_FILES:,} files at most: stage a part of the change")


class Division:
    def __init__(self, repo: Repo, comparison: trees.Comparison, visible: Change) -> None:
        self.repo, self.comparison = repo, comparison
        sections, files = iter(parse(comparison.pending.patch)), []
        for pair in comparison.pairs:
            if pair.changes_type:
                next(sections)
            files.append(next(sections))
        self.hunks = hunks_of(files, visible)
        self.shown = [hunk for hunk in self.hunks if not hunk.excluded]
        if len(self.hunks) > MAX_HUNKS:
            raise CommitwrightError(f"split takes {MAX_HUNKS:,} hunks at most: stage a part of the change")

    @cached_property
    def numbers(self) -> dict[Hunk, int]:
        """What the user and the model call each hunk."""
        return {hunk: number for number, hunk in enumerate(self.hunks, 1)}

    def committable(self, plan: Plan) -> Plan:
        """Moves a hunk to an earlier commit if one there cannot be made without it, and drops commits left empty."""
        position = {hunk: place for place, commit in enumerate(plan) for hunk in commit.hunks}
        needs = list(self._needs())
        while late := [(hunk, needed) for hunk, needed in needs if position[needed] > position[hunk]]:
            for hunk, needed in late:
                position[needed] = min(position[needed], position[hunk])
        groups = defaultdict(list)
        for hunk in self.hunks:
            groups[position[hunk]].append(hunk)
        return [replace(commit, hunks=groups[place]) for place, commit in enumerate(plan) if groups[place]]

    def trees_after(self, plan: Plan) -> Iterator[str]:
        """The tree after each commit, made of the real content."""
        done: set[Hunk] = set()
        tree = self.comparison.base
        for commit in plan:
            done.update(commit.hunks)
            places = sorted({hunk.place for hunk in commit.hunks})
            yield (tree := trees.tree_with(self.repo, tree, [self._pair_after(place, done) for place in places]))

    @cached_property
    def by_file(self) -> dict[int, Group]:
        found = defaultdict(list)
        for hunk in self.hunks:
            found[hunk.place].append(hunk)
        return found

    def _pair_after(self, place: int, done: set[Hunk]) -> trees.FilePair:
        pair, hunks = self.comparison.pairs[place], self.by_file[place]
        if done.issuperset(hunks):
            return pair
        starts = [hunk.start for hunk in hunks if hunk.start]
        return trees.partly_changed(self.repo, pair, starts, [hunk in done for hunk in hunks])

    def _needs(self) -> Iterator[tuple[Hunk, Hunk]]:
        """A file can take the place of a folder, or a folder that of a file, only once the other is gone."""
        pairs = self.comparison.pairs
        gone, gone_below = {}, defaultdict(list)
        for place, (old, new, _) in enumerate(pairs):
            if old.exists and (not new.exists or old.path != new.path):
                gone[old.path] = place
                for folder in _folders(old.path):
                    gone_below[folder].append(place)
        for place, (_, new, _) in enumerate(pairs):
            if new.exists:
                in_the_way = [*gone_below[new.path], *(gone[path] for path in _folders(new.path) if path in gone)]
                yield from ((self.by_file[place][0], self.by_file[other][0]) for other in in_the_way)


def _folders(path: bytes) -> Sequence[bytes]:
    parts = path.split(b"/")
    return [b"/".join(parts[:depth]) for depth in range(1, len(parts))]
