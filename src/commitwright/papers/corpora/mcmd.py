"""Reads MCMD's own line-aligned files, or a cleaned set as JSON Lines, and filters them. Text stays tokenised."""

import json
import re
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import UTC, datetime
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from commitwright.changes.diff import Change, parse
from commitwright.changes.secrets import redact
from commitwright.errors import CommitwrightError
from commitwright.evaluation.corpora.commit import Commit, CommitFilter, one_line

PUBLISHED_AT = "the cleaned sets are on GitHub, in Pengyu03/LLM-Commit-Message-Generation"

_PARTS = ("diff", "msg", "repo", "sha", "time")
_HEADING = re.compile(
    r"(?:diff - - git|(?:new file|deleted file|old|new) mode|index \w+ \. \.|(?:dis)?similarity index) "
)
_MOVE = re.compile(r"(?:rename|copy) (?:from|to) |Binary files ")


def files_of(path: Path) -> list[Path]:
    """`path` is a cleaned set, or the NAME.diff.txt that stands for its five files."""
    if not path.name.endswith(".diff.txt"):
        return [path]
    return [path.with_name(path.name.removesuffix("diff.txt") + f"{part}.txt") for part in _PARTS]


def read_mcmd(path: Path, language: str, commit_filter: CommitFilter) -> Iterator[Commit]:
    """A commit of a cleaned set is named LANGUAGE@DIFF_ID, as published outputs refer to it."""
    return islice(_commits(path, language, commit_filter), commit_filter.filters.newest)


def _commits(path: Path, language: str, commit_filter: CommitFilter) -> Iterator[Commit]:
    for number, row in _rows(path):
        try:
            diff, message, repo, sha, date = (row[part].strip() for part in _PARTS)
            moment = datetime.fromisoformat(date)
            repo, sha = (language, str(row["diff_id"]).removesuffix(".0")) if "diff_id" in row else (repo, sha)
        except (LookupError, TypeError, AttributeError):
            raise CommitwrightError(f"{path}, line {number}: it needs the texts {', '.join(_PARTS)}") from None
        except ValueError:
            raise CommitwrightError(f"{path}, line {number}: the time '{date[:40]}' is not ISO 8601") from None
        time, message = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()), redact(one_line(message))
        if commit_filter.admits(message, "", language=language) and (
            commit := commit_filter.keep(repo, sha, time, message, change_of(diff))
        ):
            yield commit


def _rows(path: Path) -> Iterator[tuple[int, Any]]:
    paths, number = files_of(path), 0
    try:
        with ExitStack() as stack:
            files = [stack.enter_context(part.open(encoding="utf-8-sig", newline="\n")) for part in paths]
            for number, lines in enumerate(zip_longest(*files), 1):
                if not "".join(filter(None, lines)).strip():
                    continue
                if None in lines:
                    raise CommitwrightError(f"{paths[lines.index(None)]} ends at line {number - 1}, before the others")
                yield number, dict(zip(_PARTS, lines, strict=True)) if len(paths) > 1 else json.loads(lines[0])
    except UnicodeDecodeError:
        raise CommitwrightError(f"{path} or a file beside it is not UTF-8 text") from None
    except ValueError:
        raise CommitwrightError(f"{path}, line {number}: not JSON. For MCMD's own layout, name NAME.diff.txt") from None
    if not number:
        raise CommitwrightError(f"{path} is empty")


def change_of(diff: str) -> Change:
    lines, sections = [line.strip() for line in diff.split("<nl>")], []
    for before, line, after in zip(["", *lines], lines, [*lines[1:], ""], strict=False):
        if line.startswith("mmm ") and after.startswith("ppp "):
            old, new = (side[4:].replace(" ", "") for side in (line, after))
            path = (old if new == "/dev/null" else new)[2:]
            sections.append(f"diff --git a/{path} b/{path}\n--- {old}\n+++ {new}\n@@")
        elif sections and not (before.startswith("mmm ") and line.startswith("ppp ")):
            if line[:2] in ("+ ", "- ", "+", "-"):
                sections.append(line[0] + line[2:])
            elif line and not _HEADING.match(line) and not _MOVE.match(line):
                sections.append(f" {line}")
    return parse("\n".join(sections))
