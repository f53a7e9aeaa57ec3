"""Husky. It rewrites the hooks in `.husky/_` on each `npm install`, and those run the project's scripts in `.husky`."""

import re
from pathlib import Path

from commitwright.git.repo import Repo
from commitwright.hooks import call, clone, plain, script

_DEFAULT_FOLDER = ".husky"
_SETUP = re.compile(r'"(?:prepare|postinstall)"\s*:\s*"[^"]*?\bhusky(?: install)?(?: +(\.?\w[\w./-]*))?\s*["&|;]')


def owns(hook: Path) -> bool:
    """Also where the folder is yet to be written, as in a new worktree."""
    return hook.parent.name == "_" and (hook.with_name("h").exists() or not hook.parent.exists())


def project_script(hook: Path) -> Path:
    return hook.parent.parent / hook.name


def install(repo: Repo) -> list[str]:
    path = _script(repo)
    return plain.add_call(repo, path) if path else []


def uninstall(repo: Repo) -> list[str]:
    path = _script(repo)
    return plain.uninstall(repo, path) if path else []


def _script(repo: Repo) -> Path | None:
    """The script that husky runs for our hook, or will run once it is set up. None in a project without husky."""
    hook = clone.hook(repo)
    if owns(hook):
        return project_script(hook)
    setup = _SETUP.search(script.read(repo.path / "package.json"))
    path = repo.path / ((setup and setup[1]) or _DEFAULT_FOLDER) / call.HOOK
    # Before version 9, git ran the project's scripts directly, which makes them plain hooks.
    awaited = (setup or path.parent.is_dir()) and path != hook
    return path if awaited and clone.is_shared(repo, path.resolve()) else None
