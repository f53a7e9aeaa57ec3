"""Turns a path or URL into a local repository and a commit."""

import hashlib
import re
import shutil
from pathlib import Path

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo

_URL = re.compile(r"[a-z][a-z0-9+.-]*://(?:[^/]*@)?[^/]*/|[\w.-]+@[\w.-]+:")
_COMMIT_ID = re.compile(r"[0-9a-f]{40,64}")


def is_url(source: str) -> bool:
    return _URL.match(source) is not None


def name_of(source: str) -> str:
    """`owner/name` for a URL, without host or credentials; a path stays as typed."""
    if not is_url(source):
        return source
    return "/".join(_URL.sub("", source, count=1).rstrip("/").removesuffix(".git").split("/")[-2:])


def locate(source: str, clones: Path, mirrors: Path | None) -> Repo:
    """Where the source's history is read from. A URL that no mirror stands in for has a place among the clones."""
    if not is_url(source):
        return Repo(Path(source).expanduser())
    name = name_of(source)
    flat = name.replace("/", "+")
    if mirrors:
        for folder in (f"{flat}/repo", flat, f"{flat}.git", name, f"{name}.git"):
            if (mirrors / folder / "objects").is_dir() or (mirrors / folder / ".git").exists():
                return Repo(mirrors / folder)
    return Repo(clones / f"{flat}-{hashlib.sha256(source.encode()).hexdigest()[:8]}.git")


def pin(source: str, revision: str | None, clones: Path, mirrors: Path | None) -> str:
    """The commit that the revision names now. A clone is made or updated unless it has that very commit."""
    repo = locate(source, clones, mirrors)
    if repo.path.parent == clones:
        if not (revision and _COMMIT_ID.fullmatch(revision) and repo.resolve(revision)):
            _update(source, repo)
    elif repo.ask("rev-parse", "--is-bare-repository", "--show-cdup") not in ("true", "false", "false\n"):
        raise CommitwrightError(f"{name_of(source)} is not the top folder of a git repository")
    commit = repo.resolve(revision or "HEAD")
    if commit is None:
        raise CommitwrightError(
            f"{name_of(source)} has no commit '{revision or 'HEAD'}'. Correct `rev`, or remove it to use the newest"
            " commit; a shallow clone needs `git fetch --unshallow`"
        )
    return commit


def _update(url: str, clone: Repo) -> None:
    unattended = {"GIT_TERMINAL_PROMPT": "0"}
    try:
        if clone.path.exists():
            Repo(clone.path, unattended).run(
                "fetch", "--prune", "--tags", "--force", "origin", "+refs/heads/*:refs/heads/*"
            )
        else:
            partial = clone.path.with_suffix(".partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.parent.mkdir(parents=True, exist_ok=True)
            Repo(partial.parent, unattended).run("clone", "--bare", "--", url, partial.name)
            partial.rename(clone.path)
    except CommitwrightError as error:
        cause = re.sub(r"://[^/\s]*@", "://", str(error))
        raise CommitwrightError(f"cannot fetch {name_of(url)}: {cause}") from None
