"""The history that a branch's commits are held against. The branch's own messages are not the project's style."""

from dataclasses import dataclass, replace

from commitwright.conventions import CONVENTIONS
from commitwright.conventions.check import problems
from commitwright.conventions.placeholders import is_placeholder
from commitwright.conventions.routine import is_routine
from commitwright.conventions.style import RECENT, Style, detect
from commitwright.engine.session import Session
from commitwright.git.forge import default_branch
from commitwright.git.history import WINDOW, entries
from commitwright.git.repo import Repo
from commitwright.history.subjects import human_subjects

_ENOUGH_SUBJECTS = 5
_TOLERATED_LENGTH = 100
_USUAL_SHARE = 0.8


@dataclass(frozen=True)
class BranchHistory:
    session: Session
    """One that shows no placeholder as an example."""
    newest: str
    """The newest commit to learn from."""
    rules: Style | None
    """What a message must follow to count as good. None where neither the settings nor the history insist."""

    def fault_of(self, message: str) -> str:
        """Empty for a message that is good enough to leave alone."""
        line = message.strip().partition("\n")[0]
        if is_routine(line):
            return ""
        if is_placeholder(line):
            return "it does not say what the change is"
        return next(iter(problems(line, self.rules)), "") if self.rules else ""


def branch_history(session: Session, repo: Repo, base: str | None, tip: str) -> BranchHistory:
    """Ends where the branch left the default one. A project too young for that learns from the branch's good lines."""
    default = default_branch(repo)
    fork = repo.ask("merge-base", base, default.revision) if base and default else None
    for newest in filter(None, (fork, base, tip)):
        subjects = human_subjects(entries(repo, f"-{WINDOW}", newest))
        hidden = frozenset(commit for commit, line in subjects.items() if is_placeholder(line))
        examples = [line for commit, line in subjects.items() if commit not in hidden and not is_routine(line)]
        if len(examples) >= _ENOUGH_SUBJECTS:
            break
    return BranchHistory(replace(session, hidden=hidden), newest, _rules(session, examples[:RECENT]))


def _rules(session: Session, examples: list[str]) -> Style | None:
    style = detect(examples, **{"max_length": _TOLERATED_LENGTH, **session.settings.style})
    if "types" not in session.settings.style and style.types:
        style = replace(style, types=(*style.types, *CONVENTIONS[style.convention].TOOL_TYPES))
    latest = examples[: 4 * _ENOUGH_SUBJECTS]
    is_usual = sum(not problems(line, style) for line in latest) >= _USUAL_SHARE * max(len(latest), _ENOUGH_SUBJECTS)
    return style if style.prescribed or is_usual else None
