"""A plan as the text that the user reads and edits."""

import re
from collections import Counter
from collections.abc import Iterable

from commitwright.errors import CommitwrightError
from commitwright.splitting.division import Division, Plan, PlannedCommit
from commitwright.splitting.hunks import Hunk

HELP = """\
# Commits are made from the top down. Each starts with a line "=== commit", and has a message and hunks.
# Move a line that starts with @@ to move its hunk. Every hunk must be listed exactly once.
# Add, remove or reorder commits as you like. A message that you leave empty is written for you.
# Lines that start with "# " are ignored. Put a backslash before such a line to keep it.
"""

_COMMIT = re.compile(r"=== *commit\b")
_HUNK = re.compile(r"\s*@@ *(\d{1,9})\b")
_COMMENT = re.compile(r"#(?:\s|$)")
_EXCERPT_CHARS = 50
_NUMBERS_NAMED = 10


def as_text(plan: Plan, division: Division) -> str:
    commits = []
    for number, commit in enumerate(plan, 1):
        message = [f"\\{line}" if _needs_escape(line) else line for line in commit.message.split("\n")]
        hunks = [f"@@ {division.numbers[hunk]} {described(hunk)}" for hunk in commit.hunks]
        commits.append("\n".join([f"=== commit {number}", *message, "", *hunks, ""]))
    return "\n".join(commits)


def from_text(text: str, division: Division) -> Plan:
    commits: list[tuple[list[int], list[str]]] = []
    for line in text.replace("\r\n", "\n").split("\n"):
        if _COMMIT.match(line):
            commits.append(([], []))
        elif _COMMENT.match(line) or not (commits or line.strip()):
            continue
        elif not commits:
            raise CommitwrightError('the plan should start with a line "=== commit"')
        elif hunk := _HUNK.match(line):
            commits[-1][0].append(int(hunk[1]))
        else:
            commits[-1][1].append(line[1:] if line.startswith("\\") and _needs_escape(line) else line)
    _check(Counter(number for numbers, _ in commits for number in numbers), len(division.hunks))
    plan = [
        PlannedCommit([division.hunks[number - 1] for number in numbers], "\n".join(lines).strip())
        for numbers, lines in commits
    ]
    for number, commit in enumerate(plan, 1):
        if commit.message and not commit.hunks:
            raise CommitwrightError(f"commit {number} has a message but no hunk: give it one, or delete its lines")
    return [commit for commit in plan if commit.hunks]


def _needs_escape(line: str) -> bool:
    return any(pattern.match(line.lstrip("\\")) for pattern in (_COMMIT, _HUNK, _COMMENT))


def _check(listed: Counter[int], total: int) -> None:
    known = set(range(1, total + 1))
    faults = {
        "missing from the plan": known - listed.keys(),
        "listed more than once": {number for number, times in listed.items() if times > 1},
        "not in the change": listed.keys() - known,
    }
    if found := [f"hunks {fault}: {_named(numbers)}" for fault, numbers in faults.items() if numbers]:
        raise CommitwrightError("; ".join(found))


def _named(numbers: Iterable[int]) -> str:
    ordered = sorted(numbers)
    return ", ".join(map(str, ordered[:_NUMBERS_NAMED])) + ", ..." * (len(ordered) > _NUMBERS_NAMED)


def described(hunk: Hunk) -> str:
    file, (added, removed) = hunk.file, hunk.size
    name = f"{file.old_path} -> {file.path}" if file.status == "renamed" else file.path
    notes = {
        file.status: file.status in ("added", "deleted"),
        file.kind: file.kind != "text",
        f"mode {file.new_mode}": file.new_mode,
        f"+{added} -{removed}": added or removed,
        "excluded": hunk.excluded,
    }
    details = ", ".join(note for note, applies in notes.items() if applies)
    if not hunk.start:
        return f"{name} ({details})" if details else name
    excerpt = next((line for line in (*hunk.edits("+"), *hunk.edits("-")) if re.search(r"\w", line)), "")
    return f"{name}:{hunk.line} ({details}) {' '.join(excerpt.split())[:_EXCERPT_CHARS]}".rstrip()
