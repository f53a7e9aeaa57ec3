"""What a branch adds to its base, and what can be said about that without a model."""

import re
import textwrap
from dataclasses import dataclass, replace

from commitwright.changes.diff import Change, FileChange, printable
from commitwright.changes.roles import role_of
from commitwright.changes.secrets import redact
from commitwright.conventions.hints import mentions_closing, read_hint, sentences
from commitwright.conventions.message import body_of, subject_line
from commitwright.conventions.placeholders import is_placeholder, without_wip
from commitwright.conventions.previous import read_previous
from commitwright.conventions.trailers import announces_breaking, references
from commitwright.engine.branch_history import BranchHistory, branch_history
from commitwright.engine.inputs import Inputs
from commitwright.engine.pr.markdown import with_fences
from commitwright.engine.session import Session
from commitwright.errors import CommitwrightError
from commitwright.git import staged
from commitwright.git.forge import Base, edited_lines
from commitwright.git.history import entries
from commitwright.git.repo import Repo

MAX_COMMITS = 250

_MAX_LIST_CHARS = 30_000
_FILES_LISTED = 12
_REMARK = re.compile(r"(?i)(?!cc:)[a-z]+: \S+ \S")
_MINOR_ROLES = {"lock": 0.0, "generated": 0.0, "test": 0.25, "docs": 0.25, "changelog": 0.25, "data": 0.25}


@dataclass(frozen=True)
class BranchCommit:
    message: str
    size: float
    """In edited lines, of which those of tests and docs count less."""

    @property
    def subject(self) -> str:
        """Empty if it says nothing of its own."""
        line = without_wip(subject_line(self.message))
        return "" if is_placeholder(line) or line.startswith(("fixup! ", "squash! ", "amend! ")) else line

    @property
    def body(self) -> str:
        """Without its trailers. A last line such as "Note: migrate first" only looks like one."""
        read = read_hint(self.message.partition("\n")[2])
        remarks = [one for one in read.trailers if _REMARK.match(one) and not references(one)]
        return with_fences(body_of("\n\n".join(["subject", read.text, *remarks])))


@dataclass(frozen=True)
class Branch:
    history: BranchHistory
    inputs: Inputs
    commits: tuple[BranchCommit, ...]
    """Oldest first, without merges."""

    @property
    def is_breaking(self) -> bool:
        messages = [self.inputs.options.hint, *(commit.message for commit in self.commits)]
        return any(read_previous(message).breaking for message in messages)

    def trailers(self) -> list[str]:
        """The breaking notes, and the lines that close or cite a ticket. Credits stay with their commits."""
        texts = [self.inputs.options.hint, *(printable(commit.message) for commit in self.commits)]
        found = [trailer for text in texts for trailer in read_hint(text).trailers]
        wanted = [one for one in found if announces_breaking(one) or (references(one) and "Change-Id:" not in one)]
        citing = [
            line for text in texts[1:] for line in (text.partition("\n")[0], *filter(mentions_closing, sentences(text)))
        ]
        cited = dict.fromkeys(references("\n".join(citing)))
        if others := [name for name in cited if name not in references("\n".join(wanted))]:
            wanted.append(f"Refs: {', '.join(others)}")
        return list(dict.fromkeys(map(redact, wanted)))

    def summary(self) -> str:
        """The commits' own words."""
        if len(self.commits) == 1 and self.commits[0].body:
            return self.commits[0].body
        items = list(dict.fromkeys(filter(None, map(_item, self.commits))))
        shown: list[str] = []
        for item in items:
            if sum(map(len, shown)) + len(item) > _MAX_LIST_CHARS:
                shown.append(f"- and {len(items) - len(shown)} more commits")
                break
            shown.append(item)
        return "\n".join(shown).strip()

    @property
    def is_explained(self) -> bool:
        """Whether the summary covers the whole change."""
        if len(self.commits) == 1:
            return bool(self.commits[0].body)
        subjects = {commit.subject for commit in self.commits}
        return len(subjects) > 1 and all(subjects)


def read_branch(session: Session, repo: Repo, base: Base, hint: str) -> Branch:
    fork, tip = staged.ends(repo, f"{base.revision}..HEAD")
    found = list(entries(repo, "--no-merges", "--topo-order", f"-{MAX_COMMITS + 1}", tip, f"^{base.revision}"))
    if not found:
        raise CommitwrightError(f"this branch has no commits that {base.name} lacks: commit first, or give --base")
    if len(found) > MAX_COMMITS:
        raise CommitwrightError(f"a branch may be {MAX_COMMITS} commits ahead of {base.name} at most: check --base")
    commits, may_be_sent = [], []
    for entry in reversed(found):
        lines = edited_lines(repo, entry.id)
        size = sum(count * _MINOR_ROLES.get(role_of(path), 1) for path, count in lines.items())
        commits.append(BranchCommit(entry.message, size))
        # The message may tell what an excluded file held, even one that the branch has since removed.
        if not any(is_excluded(session, path) for path in lines):
            may_be_sent.append(entry.message)
    history = branch_history(session, repo, fork, tip)
    pending = staged.between(repo, f"{base.revision}..HEAD")
    pending = replace(pending, base=history.newest, messages=tuple(may_be_sent))
    return Branch(history, history.session.inputs(pending, session.options(hint, body=False)), tuple(commits))


def is_excluded(session: Session, path: str) -> bool:
    return not session.settings.exclusions.visible((FileChange(path, path),))


def file_list(change: Change) -> str:
    files = sorted(change, key=lambda file: (file.by_tool, -file.additions - file.deletions))
    lines = [f"- `{printable(file.path).replace('`', '')}` ({_extent(file)})" for file in files[:_FILES_LISTED]]
    return "\n".join([*lines, *[f"- and {len(files) - _FILES_LISTED} more"] * (len(files) > _FILES_LISTED)])


def _extent(file: FileChange) -> str:
    has_lines = file.status == "modified" and (file.additions or file.deletions)
    return f"+{file.additions} -{file.deletions}" if has_lines else file.status


def _item(commit: BranchCommit) -> str:
    text = "\n\n".join(filter(None, [commit.subject, commit.body]))
    if text and (commit.subject or not text.startswith(("- ", "* ", "```"))):
        text = f"- {textwrap.indent(text, '  ').lstrip()}"
    return text + "\n" * ("\n" in text)
