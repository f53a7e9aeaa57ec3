"""The index is a cache: damage to it changes no result, and a bug of ours does not delete it."""

import shutil
import sqlite3
from contextlib import closing

import pytest
from repository import NEW_READER, Repository

from commitwright.changes.diff import parse
from commitwright.git.repo import Repo
from commitwright.history.database import CommitDatabase
from commitwright.history.index import HistoryIndex

DATABASE = "commits.sqlite"


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """The folder of a sound index, and a function that queries any folder."""
    root = tmp_path_factory.mktemp("index")
    repo = Repository.create(root / "repo").grow(30)
    repo.append(NEW_READER)
    change, head = parse(repo.git("diff", "--cached")), repo.head()

    def query(folder):
        notices = []
        return HistoryIndex(Repo(repo.path), folder, notify=notices.append).query(change, head), notices

    return root / "sound", query, query(root / "sound")[0]


@pytest.fixture
def index(built, tmp_path):
    sound, query, expected = built
    return shutil.copytree(sound, tmp_path / "index"), query, expected


def rewrite(edit):
    return lambda path: path.write_bytes(edit(path.read_bytes()))


def execute(statement):
    def damage(path):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute(statement)

    return damage


GARBAGE = rewrite(lambda _: b"garbage" * 1000)
TRUNCATED = rewrite(lambda data: data[: len(data) // 2])
DAMAGE = {
    "garbage": GARBAGE,
    "truncated": TRUNCATED,
    "schema not UTF-8": rewrite(lambda data: data.replace(b"CREATE TABLE", b"CREATE \xff\xfe\xfd\xfc\xfb")),
    "no table of commits": execute("DROP TABLE commits"),
    "no search table": execute("DROP TABLE search"),
    "tables disagree": execute("DELETE FROM commits"),
    "lost traits": execute("UPDATE traits SET json = NULL"),
    "cut traits": execute("UPDATE traits SET json = substr(json, 1, 9)"),
}


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_index_is_rebuilt_once(index, damage):
    folder, query, expected = index
    damage(folder / DATABASE)
    assert query(folder) == (expected, ["the index was damaged, and is being rebuilt"])
    assert query(folder) == (expected, [])


def test_a_deleted_file_is_made_again_without_a_notice(index):
    folder, query, expected = index
    (folder / DATABASE).unlink()
    assert query(folder) == (expected, [])
    assert (folder / DATABASE).exists()


@pytest.mark.parametrize("error", [TypeError, ValueError, KeyError, sqlite3.ProgrammingError])
def test_a_bug_is_not_taken_for_damage(index, monkeypatch, error):
    def fail(*_):
        raise error("a bug")

    folder, query, _ = index
    monkeypatch.setattr(CommitDatabase, "touching", fail)
    with pytest.raises(error, match="a bug"):
        query(folder)
    assert (folder / DATABASE).exists()
