from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commitwright.evaluation.tangled.cases import Unusable, choose, quoting, tangle
from commitwright.evaluation.tangled.scores import Outcome, summary
from commitwright.git.history import entries_of
from commitwright.git.repo import Repo

MIDDLE = "".join(f"line {n}\n" for n in range(9))


def test_hunks_are_traced_to_their_commits_and_ordered_by_place(repo):
    repo.commit("start", {"a.py": MIDDLE})
    first = repo.commit("add the end of the file", {"a.py": f"{MIDDLE}end\n", "z.py": "z\n"})
    between = repo.commit("note it\n\nIt was: add the end of the file", {"notes.md": "n\n"})
    second = repo.commit("add a start", {"a.py": f"start\n{MIDDLE}end\n"})
    third = repo.commit("extend the end", {"a.py": f"start\n{MIDDLE}end\nmore\n"})
    git = Repo(repo.path)
    commits = list(entries_of(git, [first, second, third]))
    origins = tangle(git, commits[:2]).origins
    assert [(hunk.file.path, origin) for hunk, origin in origins.items()] == [("a.py", 1), ("a.py", 0), ("z.py", 0)]
    assert quoting(git, "HEAD", commits[:2]) == {first, between, second}
    with pytest.raises(Unusable, match="overlapping"):
        tangle(git, commits)
    with pytest.raises(Unusable, match="in between"):
        tangle(git, commits[::2])


def test_the_sets_share_no_commit_and_spare_the_newest(repo):
    repo.grow(230)
    sets = choose(Repo(repo.path), "HEAD", {"test": {2: 2, 3: 1}, "tuning": {2: 2}}, Counter())
    used = [commit.id for cases in sets.values() for case in cases for commit in case.commits]
    assert len(set(used)) == len(used) == 11
    assert set(used) <= set(repo.git("rev-list", "HEAD~200").split())


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 3)), min_size=2, max_size=9))
def test_pairs_are_counted_as_by_listing_them(labels):
    kinds = [(one[0] == other[0], one[1] == other[1]) for one, other in combinations(labels, 2)]
    expected = kinds.count((True, True)), kinds.count((False, True)), kinds.count((True, False))
    assert Outcome(*zip(*labels, strict=True)).pairs == expected


def test_the_summary_averages_over_cases():
    found = summary([Outcome([0, 0, 1], [0, 0, 0]), Outcome([0, 1], [0, 1]), Outcome([0, 0], [0, 1])])
    assert (found["f1"], found["f1_of_tangled"], found["singles_left_whole"], found["pooled_f1"]) == (0.5, 0.75, 0, 0.4)
