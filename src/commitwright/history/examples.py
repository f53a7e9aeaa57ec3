"""The earlier commits that show a model how this author, and this project, would describe a change."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from commitwright.changes.diff import Change
from commitwright.conventions.body import usual_width
from commitwright.conventions.tickets import take_ticket
from commitwright.history.context import BodyHabit, Context, Precedent
from commitwright.history.database import CommitDatabase, IndexedCommit, person

_FILES, _PER_FILE, _BY_AUTHOR = 5, 5, 6
_WHOLE_BY_AUTHOR, _WHOLE_MESSAGES = 3, 4
_HABIT_OF_AUTHOR, _HABIT_OF_PROJECT = 20, 100
_BODIES_FOR_WIDTH = 20


def with_examples(
    context: Context, index: CommitDatabase, indexed: Sequence[IndexedCommit], excerpt: Change, author: str
) -> Context:
    """`indexed` is ordered newest first."""
    name = person(author)
    usual = [commit for commit in indexed if not commit.routine]
    own = [commit for commit in usual if commit.author == name]

    def precedents(commits: Iterable[IndexedCommit], limit: int) -> tuple[Precedent, ...]:
        return tuple(
            Precedent(
                commit.sha, take_ticket(commit.subject)[0], body=index.body(commit.row), own=commit.author == name
            )
            for commit in islice(commits, limit)
        )

    rows = _rows_by_path(index, excerpt)
    all_rows = set[int]().union(*rows.values())
    on_paths = [commit for commit in usual if commit.row in all_rows]
    ranked = [*_with_body(own)[:_WHOLE_BY_AUTHOR], *_with_body(on_paths), *_with_body(usual[:_HABIT_OF_PROJECT])]
    bodies = [item.body for item in precedents(_with_body(own) + _with_body(usual), _BODIES_FOR_WIDTH)]
    return replace(
        context,
        by_path={
            path: precedents((commit for commit in indexed if commit.row in found), _PER_FILE)
            for path, found in rows.items()
        },
        by_author=precedents(own, _BY_AUTHOR),
        whole_messages=tuple(item for item in precedents(dict.fromkeys(ranked), _WHOLE_MESSAGES) if item.body),
        author_habit=_habit(own[:_HABIT_OF_AUTHOR]),
        project_habit=_habit(usual[:_HABIT_OF_PROJECT]),
        style=replace(context.style, body_width=context.style.body_width or usual_width(bodies)),
    )


def _rows_by_path(index: CommitDatabase, excerpt: Change) -> dict[str, set[int]]:
    """For the most edited files. One without a history is represented by its folder."""
    found = {}
    files = sorted(excerpt, key=lambda file: (file.by_tool, file.role != "source", -file.additions - file.deletions))
    for file in files[:_FILES]:
        folder = file.path[: file.path.rfind("/") + 1]
        if rows := index.rows_on(file.old_path):
            found[file.path] = rows
        elif folder and (rows := index.rows_on(folder)):
            found[folder] = rows
    return found


def _with_body(commits: Sequence[IndexedCommit]) -> list[IndexedCommit]:
    return [commit for commit in commits if commit.has_body]


def _habit(commits: Sequence[IndexedCommit]) -> BodyHabit:
    return BodyHabit(len(_with_body(commits)), len(commits))
