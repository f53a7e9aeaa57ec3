"""Has git call Commitwright before each commit, in the way of whichever program manages the repository's hooks."""

import subprocess
import sys
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo
from commitwright.hooks import call, clone, everywhere, husky, lefthook, plain, pre_commit, script, upgrade

_REPAIR = "run `commitwright hook install`"
_START_SECONDS = 20


def install(repo: Repo) -> list[str]:
    """Returns a note of each change."""
    hook = clone.hook(repo)
    if hook.parent.exists() and not hook.parent.is_dir():
        raise CommitwrightError(f"core.hooksPath is {hook.parent}, which is no folder, so git runs no hooks here")
    lefthook.check(repo)
    notes = upgrade.run(hook)
    # A manager that is configured but has yet to write its hooks gets our entry too, for the day it takes over.
    by_manager = husky.install(repo)
    if husky.owns(hook):
        notes += plain.uninstall(repo, hook)
    else:
        by_manager += lefthook.install(repo)
        if lefthook.needs_place_free(repo):
            notes.append("suggestions start once lefthook has written its hooks: run `lefthook install`")
        elif not lefthook.owns(hook) or not lefthook.has_command(repo):
            notes += plain.install(repo, pre_commit.free_place(hook))
    if by_manager or clone.is_shared(repo, pre_commit.free_place(hook).resolve()):
        notes += [*by_manager, *clone.set_python(repo, Path(sys.executable).as_posix())]
    if clone.serves_all_repositories(repo):
        notes.append("core.hooksPath is set outside this repository, so every repository that follows it has the hook")
    if husky.owns(hook) and not hook.exists():
        notes.append("suggestions start once husky has written its hooks: run `npx husky`")
    return notes


def uninstall(repo: Repo) -> list[str]:
    """Looks wherever a manager may have moved the hook since. Returns a note of each change."""
    notes = [*lefthook.uninstall(repo), *husky.uninstall(repo)]
    for hook in (clone.hook(repo), repo.common_dir / "hooks" / call.HOOK):
        notes += upgrade.run(hook)
        for place in (hook, pre_commit.legacy(hook), lefthook.displaced(hook)):
            notes += plain.uninstall(repo, place)
    notes = [*dict.fromkeys(notes), *clone.unset_python(repo)]
    if everywhere.serves(repo):
        notes.append(f"the hook for all repositories still runs here, unless you set {everywhere.SWITCH} to false")
    return notes or ["the hook is not installed; nothing was changed"]


def state(repo: Repo) -> str:
    """What the next commit will meet."""
    hook = clone.hook(repo)
    if upgrade.blocks_commits(hook):
        return f"BROKEN: it and pre-commit call each other, which fails every commit; {_REPAIR}"
    if everywhere.serves(repo):
        return _state_everywhere()
    caller, python = _caller(repo, hook)
    if python is None:
        if pre_commit.owns(hook) and pre_commit.is_configured(repo):
            return f"run by pre-commit, from {pre_commit.CONFIG}"
        return "not installed"
    if husky.owns(hook) and not hook.exists():
        return f"DEAD: it is in {caller}, but husky has not written its hooks; run `npx husky`"
    for program in (hook, pre_commit.free_place(hook)):
        if not script.is_executable(program):
            return f"DEAD: {program} is not executable; run `chmod +x` on it"
    if not _starts(python):
        return f"DEAD: {caller} calls {python}, which is gone or lacks Commitwright; {_REPAIR}"
    if upgrade.is_due(caller):
        return f"installed at {caller} by an earlier version, which hook managers can undo; {_REPAIR}"
    return f"installed at {caller}"


def _state_everywhere() -> str:
    hook = everywhere.hook()
    if fault := everywhere.fault():
        return f"BROKEN: {fault}"
    python = call.python_in(script.read(hook))
    if not (python and _starts(python)):
        return f"DEAD: {hook} calls {python}, which is gone or lacks Commitwright; {everywhere.REPAIR}"
    return f"installed for all repositories at {hook}"


def _caller(repo: Repo, hook: Path) -> tuple[Path, str | None]:
    """The file from which a commit would call us, and the Python that it would start."""
    if lefthook.owns(hook) and lefthook.has_command(repo):
        return lefthook.local_config(repo), clone.python(repo)
    path = pre_commit.free_place(hook)
    if husky.owns(hook) and not call.python_in(script.read(hook)):
        path = husky.project_script(hook)
    python = call.python_in(script.read(path))
    return path, clone.python(repo) if python == call.CONFIGURED_PYTHON else python


def _starts(python: str) -> bool:
    command = [python, "-P", "-c", "import commitwright.cli.hook"]
    try:
        return not subprocess.run(command, capture_output=True, timeout=_START_SECONDS).returncode
    except (OSError, subprocess.TimeoutExpired):
        return False
