"""A staged change that undoes a recent commit."""

import pytest

from commitwright.conventions.reverts import revert_line
from commitwright.conventions.style import Style

LINES = "".join(f"step({number})\n" for number in range(30))
SUBJECT = "feat(cache): skip a step (#12)"


def undone(repo, subject=SUBJECT, **author):
    """Stages the revert of a commit whose file has been edited elsewhere since."""
    repo.commit("feat(cache): add steps", {"src/steps.py": LINES})
    commit = repo.commit(subject, {"src/steps.py": LINES.replace("step(3)\n", "skip(3)\n")}, **author)
    repo.append({"src/steps.py": "done()\n"})
    repo.git("commit", "-qm", "fix(cache): finish")
    repo.git("revert", "-n", commit)
    return commit


@pytest.mark.parametrize("author", [{}, {"author": "renovate[bot] <bot@example.com>"}])
def test_a_revert_gets_gits_message_and_is_sure(project, author):
    commit = undone(project, **author)
    described = project.described()
    assert (described["message"], described["sure"]) == (f'Revert "{SUBJECT}"\n\nThis reverts commit {commit}.', True)


def test_a_hint_adds_the_reason_and_one_more_edit_is_no_revert(project):
    commit = undone(project)
    assert project.suggest("--hint", "it broke logins").endswith(f"commit {commit}.\n\nit broke logins")
    project.append({"src/steps.py": "more()\n"})
    assert "revert" not in project.suggest().lower()


def test_binary_files_moves_and_deletions_are_recognised_in_the_projects_words(project):
    project.commit("revert: fix(cache): guard the size", {"logo.png": b"\0one", "old.py": LINES, "gone.py": "x = 1\n"})
    project.git("mv", "old.py", "new.py")
    project.git("rm", "-q", "gone.py")
    project.git("revert", "-n", project.commit("feat: tidy up", {"logo.png": b"\0two"}))
    assert project.suggest("--no-body") == "revert: feat: tidy up"
    project.stage({"logo.png": b"\0three"})
    assert "revert" not in project.suggest().lower()


@pytest.mark.parametrize(
    ("convention", "earlier", "reverted", "line"),
    [
        ("angular", "revert(ui): hide the bar", "fix(db): lock", "revert(db): lock"),
        ("angular", 'chore(ui): revert "fix(ui): hide"', "fix(db): lock", 'chore(db): revert "fix(db): lock"'),
        ("angular", "fix: revert to the old {parser}", "fix: lock {x}", 'Revert "fix: lock {x}"'),
        ("gitmoji", '⏪ Revert "✨ Add a bar"', "🐛 Lock", '⏪ Revert "🐛 Lock"'),
        ("component", 'ui: revert "hide the bar"', "db: lock", 'db: revert "lock"'),
        ("free", "Add a bar", 'Revert "Lock"', 'Reapply "Lock"'),
    ],
)
def test_the_line_is_worded_like_earlier_reverts(convention, earlier, reverted, line):
    assert revert_line(reverted, [earlier], Style(convention, ())) == line
