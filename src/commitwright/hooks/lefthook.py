"""Lefthook. It writes its hooks from the project's configuration and from a personal one, which gets our command."""

import json
import os
import re
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo
from commitwright.hooks import call, clone, plain, script, yaml_entry

# In the order in which lefthook looks for them. It reads only the first that it finds.
_EXTENSIONS = (".yml", ".yaml", ".json", ".jsonc", ".toml")
_PREFIXES = ("", ".", ".config/")
_KEYS = (call.HOOK, "commands", "commitwright")
# Lefthook pastes arguments in unquoted, so git is asked for the file. An absent source stays as its placeholder.
_RUN = call.command(call.CONFIGURED_PYTHON, '"$(git rev-parse --git-path COMMIT_EDITMSG)"')
_COMMAND = {"priority": 1, "run": f'case "{{2}}" in "" | template | ?2?) {_RUN} ;; esac'}
_EXTENDS = re.compile(r"extends: .*  # Lefthook reads one personal file, which is now this one\.\n")


def owns(hook: Path) -> bool:
    return "call_lefthook" in script.read(hook)


def displaced(hook: Path) -> Path:
    """Where lefthook puts a hook that is in its way. It does not run it."""
    return hook.with_name(f"{hook.name}.old")


def local_config(repo: Repo) -> Path:
    return repo.path / "lefthook-local.yml"


def has_command(repo: Repo) -> bool:
    return yaml_entry.is_in(script.read(local_config(repo)), _KEYS)


def needs_place_free(repo: Repo) -> bool:
    """Whether a script of ours would make `lefthook install` fail, which it does if it cannot move one away."""
    hook = clone.hook(repo)
    return has_command(repo) and not os.path.lexists(hook) and displaced(hook).exists()


def check(repo: Repo) -> None:
    """Fails, before anything is changed, if the personal configuration cannot take our command."""
    if _configs(repo):
        _with_command(repo)


def install(repo: Repo) -> list[str]:
    hook, path = clone.hook(repo), local_config(repo)
    if not _configs(repo):
        return []
    # Our command makes lefthook claim the hook, which would silence one that somebody else has there.
    is_free = not os.path.lexists(hook) or plain.is_only_ours(script.read(hook))
    if not (owns(hook) or _project_uses_hook(repo) or (is_free and not displaced(hook).exists())):
        return []
    is_new = not path.exists()
    script.write(path, _with_command(repo))
    return [f"added the command commitwright to {path}", *(clone.ignore(repo, path) if is_new else [])]


def uninstall(repo: Repo) -> list[str]:
    hook, path = clone.hook(repo), local_config(repo)
    if not has_command(repo):
        return []
    if call.PYTHON_KEY in clone.committed_text(repo, path):
        return [f"left the command in {path}, which is committed; it does nothing without {call.PYTHON_KEY}"]
    rest = yaml_entry.removed(script.read(path), _KEYS)
    if _EXTENDS.sub("", rest) == script.CREATED:
        path.unlink()
        clone.stop_ignoring(repo, path)
    else:
        script.write(path, rest)
    if owns(hook) and call.word_in(script.read(displaced(hook))) and not _project_uses_hook(repo, or_may=True):
        displaced(hook).replace(hook)  # lefthook wrote its hook only for our command
    return [f"removed the command commitwright from {path}"]


def _with_command(repo: Repo) -> str:
    path = local_config(repo)
    text = script.read(path) if path.exists() else script.CREATED
    if not path.exists() and (others := _existing(repo, "lefthook-local")):
        name = json.dumps(others[0].relative_to(repo.path).as_posix())
        text += f"extends: [{name}]  # Lefthook reads one personal file, which is now this one.\n"
    try:
        return yaml_entry.added(text, _KEYS, _COMMAND)
    except ValueError as error:
        raise CommitwrightError(f"cannot add a command to {path}: {error}") from None


def _project_uses_hook(repo: Repo, *, or_may: bool = False) -> bool:
    """With `or_may`, a configuration that includes others counts too, since those are not read."""
    words = f"{call.HOOK}|extends|remotes" if or_may else call.HOOK
    texts = (yaml_entry.removed(script.read(path), _KEYS) for path in _configs(repo))
    return any(re.search(rf"(?m)^[^#\n]*(?:{words})", text) for text in texts)


def _configs(repo: Repo) -> list[Path]:
    named = repo.path / os.environ.get("LEFTHOOK_CONFIG", "")
    return [*([named] if named.is_file() else []), *_existing(repo, "lefthook"), *_existing(repo, "lefthook-local")]


def _existing(repo: Repo, stem: str) -> list[Path]:
    paths = (repo.path / f"{prefix}{stem}{extension}" for extension in _EXTENSIONS for prefix in _PREFIXES)
    return [path for path in paths if path.is_file()]
