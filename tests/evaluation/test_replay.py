"""No system may see the commit it describes, or anything later."""

import shutil

from repository import NEW_READER, PERSON, Repository

from commitwright.changes.diff import parse
from commitwright.changes.exclude import Exclusions
from commitwright.evaluation.systems.lookup import HistoryLookup
from commitwright.git.repo import Repo
from commitwright.git.staged import between
from commitwright.history.index import HistoryIndex, query_each
from commitwright.papers.nngen.ancestors import nearest_ancestors


def future(word):
    """Commits that would sway the index, the style and the classifier, were they seen."""
    text = {"src/parser.py": "def read_trailer(data):\n    return data\n"}
    return [(f"perf({word}): {word} trailer {number}", text, PERSON) for number in range(60)]


def replayed(repo, commits):
    found = Repo(repo.path)
    diffs = [(commit, between(found, commit).patch) for commit in commits]
    return list(map(HistoryLookup, query_each(found, diffs, {}), nearest_ancestors(found, diffs, Exclusions())))


def test_all_that_systems_are_given_is_the_same_whatever_the_commit_and_its_future_say(project, tmp_path):
    twin = Repository(shutil.copytree(project.path, tmp_path / "twin"))
    seen = []
    for repo, word in ((project, "alpha"), (twin, "omega")):
        commits = repo.extend(future(word)).git("rev-list", "--reverse", "-60", "HEAD").split()
        first, last = replayed(repo, [commits[0], commits[-1]])
        assert (last.history.types[0], last.history.scopes[0]) == ("perf", word)
        assert word in last.neighbour.message
        seen.append(first)
    assert seen[0] == seen[1]
    assert seen[0].history.types[0] == "feat"


def test_an_index_that_has_seen_the_future_answers_like_a_new_one(project, tmp_path):
    base = project.head()
    project.extend(future("alpha")).append(NEW_READER)
    change = parse(project.git("diff", "--cached"))
    used, new = (HistoryIndex(Repo(project.path), tmp_path / name / "index") for name in ("used", "new"))
    assert used.query(change, project.head()).types[0] == "perf"
    assert used.query(change, base) == new.query(change, base)


def test_a_hidden_commit_is_in_no_other_commits_history(project):
    secret = project.commit("feat: zebra crossing", NEW_READER)
    later, repo = project.commit("feat: read more", {"src/parser.py": "x = 1\n"}), Repo(project.path)
    diffs = [(later, between(repo, later).patch)]
    assert "zebra" in repr(list(query_each(repo, diffs, {})))
    assert "zebra" not in repr(list(query_each(repo, diffs, {}, hidden={secret})))


def test_a_sibling_branch_is_not_an_ancestor(project):
    project.git("checkout", "-q", "-b", "side")
    side = project.extend(future("alpha")).head()
    project.git("checkout", "-q", "main")
    project.append(NEW_READER)
    project.git("commit", "-qm", "feat: mine")
    assert "alpha" not in repr(replayed(project, [side, project.head()])[1])


def test_a_first_run_that_runs_out_of_time_has_the_newest_commits_and_goes_on_later(project, tmp_path):
    change, hurried = (
        parse(project.git("show")),
        HistoryIndex(Repo(project.path), tmp_path / "index", reading_seconds=0),
    )
    assert hurried.query(change, project.head()).recent == (project.last_message(),)
    assert hurried.query(change, project.head()).commits == 2
