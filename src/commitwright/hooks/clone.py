"""What belongs to this clone alone: where its hooks are, its Python, and the files that it keeps out of commits."""

import re
from pathlib import Path

from commitwright.git.repo import Repo
from commitwright.hooks import call, everywhere, script


def hook(repo: Repo) -> Path:
    """The repository's own, also where the hook for all repositories stands in front of it."""
    return repo.path / (_hooks_path(repo)[1] or repo.common_dir / "hooks") / call.HOOK


def serves_all_repositories(repo: Repo) -> bool:
    return _hooks_path(repo)[0] in ("global", "system") and not _in_tree(repo, hook(repo))


def is_shared(repo: Repo, path: Path) -> bool:
    """Whether the file lies in a working tree, from where it can reach teammates."""
    git_folder, folder = repo.common_dir.resolve(), path.parent.resolve()
    in_main_tree = git_folder.name == ".git" and folder.is_relative_to(git_folder.parent)
    return (in_main_tree or _in_tree(repo, path)) and not folder.is_relative_to(git_folder)


def committed_text(repo: Repo, path: Path) -> str:
    name = _name(repo, path)
    return (name and repo.ask("cat-file", "blob", f"HEAD:{name}")) or ""


def python(repo: Repo) -> str | None:
    return repo.ask("config", call.PYTHON_KEY)


def set_python(repo: Repo, path: str) -> list[str]:
    repo.run("config", "--local", call.PYTHON_KEY, path)
    return [f"set {call.PYTHON_KEY} in this clone's git config; a clone without it skips the hook silently"]


def unset_python(repo: Repo) -> list[str]:
    was_set = repo.ask("config", "--local", "--unset-all", call.PYTHON_KEY) is not None
    return [f"unset {call.PYTHON_KEY} in this clone's git config"] if was_set else []


def ignore(repo: Repo, path: Path) -> list[str]:
    """Keeps a file of our making out of `git status` and `git add -A`."""
    name = _name(repo, path)
    if not name or repo.ask("check-ignore", "--", name):
        return []
    script.write(_exclude_file(repo), _exclusion(name) + script.read(_exclude_file(repo)))
    return [f"listed {name} in {_exclude_file(repo)}"]


def stop_ignoring(repo: Repo, path: Path) -> None:
    name, text = _name(repo, path), script.read(_exclude_file(repo))
    if name and _exclusion(name) in text:
        script.write(_exclude_file(repo), text.replace(_exclusion(name), ""))


def _hooks_path(repo: Repo) -> tuple[str, str]:
    """The scope and the value of core.hooksPath; empty if it is not set."""
    lines = (repo.ask("config", "--show-scope", "--type=path", "--get-all", "core.hooksPath") or "").split("\n")
    settings = [(scope, path) for scope, _, path in (line.partition("\t") for line in lines)]
    return next((setting for setting in reversed(settings) if not everywhere.is_our_folder(setting[1])), ("", ""))


def _exclude_file(repo: Repo) -> Path:
    return repo.common_dir / "info" / "exclude"


def _exclusion(name: str) -> str:
    pattern = re.sub(r"[\\*?\[]", r"\\\g<0>", name)
    return f"# Added by `commitwright hook install`\n/{pattern}\n"


def _in_tree(repo: Repo, path: Path) -> bool:
    return path.parent.resolve().is_relative_to(repo.path)


def _name(repo: Repo, path: Path) -> str | None:
    """As git names a file of this working tree."""
    if not (is_shared(repo, path) and _in_tree(repo, path)):
        return None
    return (path.parent.resolve() / path.name).relative_to(repo.path).as_posix()
