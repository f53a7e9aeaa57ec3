"""One hook for all of a user's repositories.

The user's git config only includes a file from our folder. Git ignores an include that is missing, so deleting the
folder, or copying the config to another machine, cannot leave git looking for hooks in a place that has none.
"""

import re
import shlex
import stat
from contextlib import suppress
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.folders import user_file
from commitwright.git.repo import Repo
from commitwright.hooks import call, lefthook, script

SWITCH = "commitwright.hook"
REPAIR = "run `commitwright hook install --global`"

_HOOKS_IN_CONFIG_SINCE = (2, 54)
_MARK = "# Written by `commitwright hook install --global`. Each install replaces this file.\n"
_CONFIG = "hook.gitconfig"
_READ_ONLY = 0o555
"""Installers write to the folder that git names, and their hook would then run in place of every repository's."""
_ALL_HOOKS = """
applypatch-msg pre-applypatch post-applypatch pre-commit pre-merge-commit prepare-commit-msg commit-msg post-commit
pre-rebase post-checkout post-merge pre-push pre-receive update proc-receive post-receive post-update
reference-transaction push-to-checkout pre-auto-gc post-rewrite sendemail-validate post-index-change
p4-changelist p4-prepare-changelist p4-post-changelist p4-pre-submit
""".split()  # noqa: SIM905

_FIND_OWN = """\
# The folder that git would have run hooks from.
own=
while IFS= read -r path; do
  [ -z "$path" ] || [ "$path" -ef "${0%/*}" ] || own=$path
done <<END
$(git config --type=path --get-all core.hooksPath 2>/dev/null)
END
if [ -z "$own" ]; then
  if [ -z "${GIT_DIR:-}" ] && [ -d .git/objects ]; then own=.git/hooks
  else own=$(git rev-parse --git-common-dir 2>/dev/null)/hooks || exit 0
  fi
fi
"""
_RUN_OWN = r"""if [ -x "$own/${0##*/}" ]; then
  # A hook that asks git for this repository's hooks folder, to find its parts or to update itself, must not get ours.
  if git_dir=$(git rev-parse --absolute-git-dir 2>/dev/null) && override=$(mktemp); then
    trap 'rm -f "$override"' EXIT
    trap 'exit 1' HUP INT TERM
    git config --file "$override" core.hooksPath "$(CDPATH= cd -- "$own" && pwd)"
    count=${GIT_CONFIG_COUNT:-0} pattern=$(printf '%s\n' "$git_dir" | sed 's/[[*?\\]/\\&/g')
    export GIT_CONFIG_COUNT=$((count + 1)) "GIT_CONFIG_KEY_$count=includeIf.gitdir:$pattern.path"
    export "GIT_CONFIG_VALUE_$count=$override"
  fi
  "$own/${0##*/}" "$@"
  exit
fi
"""
_LFS = """\
# Git LFS would have installed this hook by itself, had it not found this file in its place.
command -v git-lfs >/dev/null || exit 0
if [ -d "$(git rev-parse --git-common-dir)/lfs" ] || git config lfs.storage >/dev/null; then
  exec git lfs "${0##*/}" "$@"
fi
"""
_CHECK_OUT = """\
# What git does for receive.denyCurrentBranch=updateInstead when there is no such hook.
cd "$GIT_WORK_TREE" || exit
head=$(git rev-parse --quiet --verify HEAD || git hash-object -t tree --stdin </dev/null)
git update-index -q --ignore-submodules --refresh && git diff-files --quiet --ignore-submodules -- &&
  git diff-index --quiet --cached --ignore-submodules "$head" -- && exec git read-tree -u -m "$1"
echo "the working tree has changes, so it was not updated" >&2
exit 1
"""
_WITHOUT_OWN = {
    **dict.fromkeys(("pre-push", "post-checkout", "post-commit", "post-merge"), _LFS),
    "push-to-checkout": _CHECK_OUT,
}


def hook() -> Path:
    return _folder() / "hooks" / call.HOOK


def install() -> list[str]:
    git, config = _git(), _config()
    forwards = _version(git) < _HOOKS_IN_CONFIG_SINCE
    if foreign := _foreign_files():
        raise CommitwrightError(f"{foreign[0]} is not Commitwright's: move it to the repository that it belongs to")
    _remove_files()
    if forwards:
        for name in _ALL_HOOKS:
            _write_script(name, _forwarder(name))
            lefthook.displaced(hook().with_name(name)).mkdir()  # not even root can move a hook there
        hook().parent.chmod(_READ_ONLY)
        settings = {"core.hooksPath": hook().parent.as_posix()}
    else:
        _write_script(call.HOOK, f"own=$(git rev-parse --git-path hooks)\n{_suggestion()}")
        settings = {"hook.commitwright.event": call.HOOK, "hook.commitwright.command": shlex.quote(hook().as_posix())}
    script.write(config, _MARK)
    for key, value in settings.items():
        git.run("config", "--file", str(config), key, value)
    if not _is_included(git):
        git.run("config", "--global", "--add", "include.path", config.as_posix())
    notes = [f"installed {hook()} for all repositories, by an include.path in your global git config"]
    if forwards:
        notes += _limits(git)
    return notes


def uninstall() -> list[str]:
    git, notes = _git(), []
    if _is_included(git):
        git.run("config", "--global", "--fixed-value", "--unset-all", "include.path", _config().as_posix())
        notes.append(f"removed the include.path of {_config()} from your global git config")
    if _folder().exists():
        _remove_files()
        notes += [f"left {path}, which is not Commitwright's" for path in _foreign_files()] or [f"removed {_folder()}"]
    return notes or ["the hook is not installed for all repositories; nothing was changed"]


def serves(repo: Repo) -> bool:
    """Whether a commit in this repository runs it."""
    if repo.ask("config", "--type=bool", SWITCH) == "false":
        return False
    in_config = repo.ask("config", "hook.commitwright.command") and _version(repo) >= _HOOKS_IN_CONFIG_SINCE
    return bool(in_config) or is_our_folder(repo.ask("config", "core.hooksPath") or "")


def is_our_folder(hooks_path: str) -> bool:
    """By its content, since XDG_CONFIG_HOME may have been another at the install."""
    return Path(hooks_path).is_absolute() and _MARK in script.read(Path(hooks_path).parent / _CONFIG)


def fault() -> str:
    """Names a file that another program has put among ours."""
    return next((f"{path} is not Commitwright's; move it away and {REPAIR}" for path in _foreign_files()), "")


def _forwarder(name: str) -> str:
    """Git runs hooks from one folder only, so each of ours starts the repository's own hook of that name."""
    return _FIND_OWN + (_suggestion() if name == call.HOOK else "") + _RUN_OWN + _WITHOUT_OWN.get(name, "")


def _suggestion() -> str:
    """Python is not started twice where the repository's own hook names one. A call for teammates has a quote there."""
    has_own = f"""grep -qs '[^"] -P -m commitwright' "$own/{call.HOOK}\""""
    is_on = f'[ "$(git config --type=bool {SWITCH})" != false ]'
    return f"if ! {has_own} && {is_on}; then\n{call.lines(call.this_python())}fi\n"


def _limits(git: Repo) -> list[str]:
    if not is_our_folder(git.ask("config", "--global", "--includes", "core.hooksPath") or ""):
        return ["no commit will run it until you move that include.path below core.hooksPath in the config"]
    return [
        "git is older than 2.54, so that sets core.hooksPath, to scripts that also run each repository's own hooks",
        "a repository that sets core.hooksPath itself, as husky does, still needs `commitwright hook install`",
        "pre-commit, lefthook and Git LFS now refuse to install hooks, unless you hide the setting from them:"
        " GIT_CONFIG_GLOBAL=/dev/null pre-commit install",
    ]


def _write_script(name: str, body: str) -> None:
    script.write(path := hook().with_name(name), script.SHEBANG + _MARK + body)
    path.chmod(_READ_ONLY)


def _remove_files() -> None:
    """The config goes first, so that git never looks in a folder that is half empty."""
    if hook().parent.exists():
        hook().parent.chmod(stat.S_IRWXU | hook().parent.stat().st_mode)
    for path in [_config(), *_files()]:
        if _MARK in script.read(path):
            path.chmod(stat.S_IRWXU)  # Windows deletes no read-only file
            path.unlink()
    for folder in (*hook().parent.glob("*"), hook().parent, _folder(), _folder().parent):
        with suppress(OSError):  # it is missing, is a file, or holds something else
            folder.rmdir()


def _foreign_files() -> list[Path]:
    return [path for path in _files() if _MARK not in script.read(path)]


def _files() -> list[Path]:
    return sorted(path for path in _folder().rglob("*") if path.is_file())


def _is_included(git: Repo) -> bool:
    return _config().as_posix() in (git.ask("config", "--global", "--get-all", "include.path") or "").split("\n")


def _version(git: Repo) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", git.run("version"))[:2]))


def _git() -> Repo:
    """For the commands that need no repository."""
    return Repo(Path.cwd())


def _folder() -> Path:
    return user_file().absolute().with_name("git")


def _config() -> Path:
    return _folder() / _CONFIG
