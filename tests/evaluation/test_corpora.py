"""Readers, filters and splits."""

import polars as pl
import pytest
from repository import Repository

from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.commit import CommitFilter
from commitwright.evaluation.corpora.git_reader import read_git
from commitwright.evaluation.corpora.spec import Filters, Source, Split
from commitwright.evaluation.corpora.splits import split
from commitwright.git.repo import Repo
from commitwright.git.sources import locate, pin

THESIS = Filters(drop_bots=True, max_message_tokens=30, max_files=1, modified_only=True, max_diff_chars=5000)


def read(repo, filters):
    commit_filter = CommitFilter(filters)
    return list(read_git(Repo(repo.path), "HEAD", "r", commit_filter)), dict(commit_filter.counts)


def test_each_dropped_commit_is_counted_under_one_filter(repo):
    repo.commit("feat: two files", {"a.js": "1\n", "b.js": "1\n"})
    repo.commit("feat: a new file", {"c.js": "1\n"})
    repo.commit("Fix the thing", {"a.js": "2\n"})
    repo.commit("fix: by a bot", {"a.js": "3\n"}, author="helper[bot] <bot@example.com>")
    repo.commit("fix: " + "long " * 30, {"a.js": "4\n"})
    repo.commit("fix: a large diff", {"b.js": "line\n" * 1000})
    repo.commit("fix: one huge line", {"c.js": "x " * 20_000})
    repo.commit("fix(a): kept (#12)", {"a.js": 'password = "opensesame"\n'})
    (commit,), counts = read(repo, THESIS)
    assert (commit.message, commit.type, commit.scope) == ("fix(a): kept", "fix", "a")
    assert "opensesame" not in commit.diff
    once = dict.fromkeys(("max_files", "modified_only", "format", "drop_bots", "max_message_tokens"), 1)
    assert counts == {"read": 8, "max_diff_chars": 2, **once}
    assert [(commit.type, commit.message) for commit in read(repo, Filters(format="verb-object"))[0]] == [
        ("fix", "Fix the thing")
    ]


@pytest.mark.parametrize("lost", [[0], [2], [4], [1, 2]])
def test_commits_with_missing_objects_are_skipped_and_counted(repo, lost):
    for number in range(5):
        repo.commit(f"feat: number {number}", {f"{number}.txt": f"text {number}\n"})
    for number in lost:
        blob = repo.git("rev-parse", f"HEAD:{number}.txt")
        (repo.path / ".git/objects" / blob[:2] / blob[2:]).unlink()
        (repo.path / f"{number}.txt").unlink()  # or git would read it from there
    commits, counts = read(repo, Filters())
    assert [commit.diff[-6:] for commit in commits] == [f"text {n}" for n in range(4, -1, -1) if n not in lost]
    assert counts["unreadable"] == len(lost)


def test_a_url_is_cloned_updated_or_stood_in_for(tmp_path):
    origin = Repository.create(tmp_path / "mirrors/owner+name").grow(2)
    folders = tmp_path / "clones", None
    first = pin(origin.path.as_uri(), None, *folders)
    assert pin(origin.path.as_uri(), None, *folders) == first != origin.grow(1, start=2).head()
    assert pin(origin.path.as_uri(), None, *folders) == origin.head()
    assert locate("https://example.com/owner/name.git", tmp_path, tmp_path / "mirrors").path == origin.path
    with pytest.raises(CommitwrightError, match="has no commit 'v9'"):
        pin(str(origin.path), "v9", *folders)
    with pytest.raises(CommitwrightError, match="not the top folder"):
        pin(str(origin.path / "src"), None, *folders)


def commits(size):
    """Every diff from the 900th on repeats an earlier one, under another type and in another repository."""
    rows = [(f"c{n}", f"r{n % 7}", n, "ab"[n % 7 == 0], f"{n % 900 * 7919 % 10007:05}") for n in range(size)]
    return pl.DataFrame(rows[::-1], ["id", "repo", "time", "type", "digest"], orient="row")


def divided(commits, plan, sources=()):
    frames, dropped = split(commits.with_columns(source=pl.col("time") % 3).iter_slices(64), plan, sources)
    return pl.concat(frames), dropped


@pytest.mark.parametrize("by", ["stratified", "time", "repository", "each_repository"])
def test_no_diff_straddles_a_split(by):
    sides, dropped = divided(commits(1000), Split(by=by))
    assert sides.group_by("digest").agg(pl.col("split").n_unique())["split"].max() == 1
    assert sides.height + sum(dropped.values()) == 1000
    test, rest = sides.filter(split="test"), sides.filter(pl.col("split") != "test")
    assert by != "time" or test["time"].min() > rest["time"].max()
    assert by != "repository" or not set(test["repo"]) & set(rest["repo"])


def test_a_stratified_split_keeps_proportions_and_old_sides():
    before, after = (divided(commits(size), Split())[0] for size in (700, 750))
    assert before.filter(split="test")["type"].value_counts(sort=True).rows() == [("a", 120), ("b", 20)]
    assert before.join(after, on=["id", "split"]).height > 0.98 * 700


def test_twenty_commits_split_and_five_get_advice():
    assert divided(commits(20), Split())[0]["split"].value_counts(sort=True)["count"].to_list() == [14, 4, 2]
    with pytest.raises(CommitwrightError, match="Add a source"):
        divided(commits(5), Split())


def test_sources_can_give_their_sides_and_their_windows():
    sources = [Source(git=".", side=side, test=window) for side, window in (("train", 1), ("valid", 1), ("test", None))]
    given, _ = divided(commits(30), Split(by="given"), sources)
    assert given["split"].to_list() == ["train", "valid", "test"] * 10
    one_each = commits(30).with_columns(repo=(pl.col("time") % 3).cast(pl.String))
    replayed, _ = divided(one_each, Split(by="replay", test=2, valid=1), sources)
    assert replayed.filter(split="test")["time"].to_list() == [26, 27, 28, 29]


def test_no_wording_of_a_test_message_stays_in_the_pool():
    worded = pl.Series(f"fix: number {n}" if n < 80 else f"Fix:  Number {n - 80}." for n in range(100))
    all_kept, _ = divided(commits(100).with_columns(message=worded), Split())
    sides, dropped = divided(commits(100).with_columns(message=worded), Split(drop_test_messages=True))
    numbers = sides.select(tested=pl.col("split") == "test", number=pl.col("message").str.extract(r"(\d+)"))
    assert not set(numbers.filter(tested=True)["number"]) & set(numbers.filter(tested=False)["number"])
    assert sides.filter(split="test").equals(all_kept.filter(split="test"))
    assert 0 < dropped["drop_test_messages"] == 100 - sides.height <= 20
