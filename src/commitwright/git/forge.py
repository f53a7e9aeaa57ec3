"""What a forge would take a branch's base and its pull request template to be, judging by this clone alone."""

import re
from dataclasses import dataclass

from commitwright.errors import CommitwrightError
from commitwright.git.repo import Repo

MAX_TEMPLATE_BYTES = 20_000

_REMOTES = ("upstream", "github", "origin")  # in the order that `gh` prefers them
_USUAL_DEFAULTS = ("main", "master", "trunk", "develop")
_FOLDERS = (".github/", "", "docs/")
_DEFAULT_TEMPLATES = (
    *(rf"{re.escape(folder)}pull[_-]request[_-]template(?:\.\w+)?" for folder in _FOLDERS),
    r"\.gitlab/merge_request_templates/default\.md",
)
_NAMED_TEMPLATE = r"(?:(?:\.github/|docs/)?pull_request_template|\.gitlab/merge_request_templates)/[^/]+\.(?:md|txt)"


@dataclass(frozen=True)
class Base:
    name: str
    """As the forge knows it: `main`, where the revision is `refs/remotes/origin/main`."""
    revision: str


@dataclass(frozen=True)
class TemplateFile:
    path: str
    blob: str

    @property
    def is_default(self) -> bool:
        return not re.fullmatch(_NAMED_TEMPLATE, self.path, re.I) or self.path.lower().endswith("/default.md")


def default_branch(repo: Repo) -> Base | None:
    remotes = _remotes(repo)
    usual = [*filter(None, [repo.ask("config", "init.defaultBranch")]), *_USUAL_DEFAULTS]
    for prefix in [*(f"refs/remotes/{remote}/" for remote in remotes), "refs/heads/"]:
        head = repo.ask("symbolic-ref", "--quiet", f"{prefix}HEAD")
        for name in [head.removeprefix(prefix), *usual] if head else usual:
            if repo.resolve(prefix + name):
                return Base(name, prefix + name)
    return None


def base_of(repo: Repo, branch: str, wanted: str | None) -> Base:
    """A forge compares with its own copy of the base, so a remote's branch goes before the local one."""
    wanted = wanted or repo.ask("config", f"branch.{branch}.gh-merge-base")
    if not wanted:
        if found := default_branch(repo):
            return found
        raise CommitwrightError("cannot tell which branch this one will be merged into: name it with --base")
    for remote in _remotes(repo):
        name = wanted.removeprefix(f"{remote}/")
        if name != "HEAD" and repo.ask("show-ref", "--verify", revision := f"refs/remotes/{remote}/{name}"):
            return Base(name, revision)
    if commit := repo.resolve(wanted):
        return Base(wanted, commit)
    raise CommitwrightError(f"there is no branch '{wanted}' in this clone: fetch it, or name another with --base")


def templates(repo: Repo, revision: str) -> list[TemplateFile]:
    """Those that a forge uses unasked come first, in its order of folders."""
    folders = [line for line in _tree(repo, revision) if line.startswith("04")]
    wanted = (".github", ".gitlab", "docs", "pull_request_template")
    names = [name for line in folders if (name := line.partition("\t")[2]).lower() in wanted]
    lines = [*_tree(repo, revision), *(_tree(repo, "-r", revision, *names) if names else ())]
    files = [TemplateFile(line.partition("\t")[2], line.split()[2]) for line in lines if line.startswith("100")]
    patterns = (*_DEFAULT_TEMPLATES, _NAMED_TEMPLATE)
    return list(dict.fromkeys(file for form in patterns for file in files if re.fullmatch(form, file.path, re.I)))


def read_template(repo: Repo, file: TemplateFile) -> bytes:
    """One byte more than the limit at most."""
    with repo.start("cat-file", "blob", file.blob) as process:
        assert process.stdout
        content = process.stdout.read(MAX_TEMPLATE_BYTES + 1)
        if len(content) <= MAX_TEMPLATE_BYTES and process.wait():
            raise CommitwrightError(f"this clone lacks the content of {file.path}: pass --template none")
    return content


def edited_lines(repo: Repo, commit: str) -> dict[str, int]:
    """For each path that the commit touches, how many lines it adds and removes."""
    listing = repo.run("diff-tree", "-r", "--root", "--no-commit-id", "--no-renames", "--numstat", "-z", commit, "--")
    rows = (row.split("\t", 2) for row in listing.split("\0") if row)
    return {path: 0 if added == "-" else int(added) + int(removed) for added, removed, path in rows}


def _tree(repo: Repo, *arguments: str) -> list[str]:
    return [line for line in repo.run("ls-tree", "-z", *arguments).split("\0") if line]


def _remotes(repo: Repo) -> list[str]:
    """The one that `gh repo set-default` chose comes first."""

    def rank(remote: str) -> tuple[bool, int]:
        is_chosen = repo.ask("config", f"remote.{remote}.gh-resolved") == "base"
        return not is_chosen, _REMOTES.index(remote) if remote in _REMOTES else len(_REMOTES)

    return sorted(repo.run("remote").split(), key=rank)
