"""Groups and orders hunks without a model."""

import heapq
from collections import defaultdict
from collections.abc import Sequence
from functools import reduce
from itertools import combinations, count, groupby
from operator import or_
from typing import NamedTuple

from commitwright.changes.diff import Change
from commitwright.splitting.affinity import History, Profile, affinity, profile_of
from commitwright.splitting.hunks import Hunk, hunks_of

MAX_COMMITS = 10

_RELATED = 0.4
"""The affinity from which two groups are one commit."""
_FAINTLY_RELATED = 0.15
_MAX_FILES_AT_A_GLANCE = 30
_MIN_LINES_OF_A_PURPOSE = 4
_ROLES_IN_ORDER = ("build", "config", "source", "test", "ci", "docs")


class _Cluster(NamedTuple):
    hunks: list[Hunk]
    profile: Profile


def grouped(hunks: Sequence[Hunk], history: History) -> list[list[Hunk]]:
    return [cluster.hunks for cluster in _ordered(_clusters(hunks, history, _RELATED))]


def with_rest(groups: Sequence[Sequence[Hunk]], rest: Sequence[Hunk], history: History) -> list[list[Hunk]]:
    """Adds each hunk of the rest to the group that it is most related to."""
    result = [list(group) for group in groups]
    profiles = [reduce(or_, (profile_of(hunk, history) for hunk in group)) for group in groups] if rest else []
    for hunk in rest:
        profile = profile_of(hunk, history)
        scores = [affinity(profile, other) for other in profiles]
        result[scores.index(max(scores))].append(hunk)
    return result


def is_clearly_two(change: Change) -> bool:
    """Whether it edits source files that have next to nothing in common. It runs no git, and would rather say no."""
    if len(change) > _MAX_FILES_AT_A_GLANCE or sum(file.role == "source" for file in change) < 2:
        return False
    source_lines = (
        sum(sum(hunk.size) for hunk in cluster.hunks if hunk.file.role == "source")
        for cluster in _clusters(hunks_of(change, change), {}, _FAINTLY_RELATED)
    )
    return sum(lines >= _MIN_LINES_OF_A_PURPOSE for lines in source_lines) > 1


def _clusters(hunks: Sequence[Hunk], history: History, threshold: float) -> list[_Cluster]:
    """Joins the two most related groups, again and again."""
    clusters = dict(enumerate(_seeds(hunks, history)))
    keys = count(len(clusters))
    queue = [(-affinity(clusters[a].profile, clusters[b].profile), a, b) for a, b in combinations(clusters, 2)]
    heapq.heapify(queue)
    while len(clusters) > 1:
        negated, a, b = heapq.heappop(queue)
        if a in clusters and b in clusters:
            if -negated < threshold and len(clusters) <= MAX_COMMITS:
                break
            joined, key = _joined([clusters.pop(a), clusters.pop(b)]), next(keys)
            for other, cluster in clusters.items():
                heapq.heappush(queue, (-affinity(joined.profile, cluster.profile), other, key))
            clusters[key] = joined
    return list(clusters.values())


def _seeds(hunks: Sequence[Hunk], history: History) -> list[_Cluster]:
    """What is certain: a name's definition goes with its uses, and close edits go together.

    A file's hunks start apart only if such names tie them to different other files.
    """
    profiles = {hunk: profile_of(hunk, history) for hunk in hunks}
    group_of = {hunk: [hunk] for hunk in hunks}

    def join(one: Hunk, other: Hunk) -> None:
        small, large = sorted((group_of[one], group_of[other]), key=len)
        if small is not large:
            large += small
            group_of.update(dict.fromkeys(small, large))

    definers = {name: hunk for hunk in hunks for name in profiles[hunk].defined}
    for before, hunk in zip([*hunks[:1], *hunks], hunks, strict=False):
        for name in sorted(profiles[hunk].names & definers.keys()):
            join(hunk, definers[name])
        if hunk.is_close:
            join(hunk, before)
    for place, of_file in groupby(hunks, lambda hunk: hunk.place):
        siblings = list(of_file)
        tied = [n for n, hunk in enumerate(siblings) if any(other.place != place for other in group_of[hunk])] or [0]
        for number in sorted(set(range(len(siblings))).difference(tied)):
            if len(tied) == 1 or all(other.place == place for other in group_of[siblings[number]]):
                join(siblings[number], siblings[min((abs(n - number), n) for n in tied)[1]])
    seeds = defaultdict(list)
    for hunk in hunks:
        seeds[id(group_of[hunk])].append(_Cluster([hunk], profiles[hunk]))
    return [_joined(parts) for parts in seeds.values()]


def _joined(clusters: Sequence[_Cluster]) -> _Cluster:
    hunks = [hunk for cluster in clusters for hunk in cluster.hunks]
    return _Cluster(hunks, reduce(or_, (cluster.profile for cluster in clusters)))


def _ordered(clusters: list[_Cluster]) -> list[_Cluster]:
    """What others may build on comes first."""

    def rank(cluster: _Cluster) -> tuple[bool, int, int]:
        roles = cluster.profile.roles
        role = next((n for n, role in enumerate(_ROLES_IN_ORDER) if role in roles), len(_ROLES_IN_ORDER))
        is_used = any(cluster.profile.introduced & other.profile.words for other in clusters if other is not cluster)
        return not is_used, role, min(hunk.place for hunk in cluster.hunks)

    return sorted(clusters, key=rank)
