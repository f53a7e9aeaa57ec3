"""The change that a message is wanted for, as a model may see it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from commitwright.changes.diff import Change, FileChange, parse
from commitwright.changes.exclude import refuse_nested_exclude
from commitwright.changes.limits import parse_pending
from commitwright.git.repo import Repo
from commitwright.git.staged import Pending, with_full_context
from commitwright.patterns import lazy_regex

MAX_WHOLE_FILES = 100
MAX_WHOLE_CHARS = 500_000
"""For all files together, so that a large data file does not hold up a commit."""

# In these formats, the line that says what a value is may stand far from it.
_DATA_FILE = lazy_regex(r"\.(?:[ct]sv|sql|ya?ml|json[c5]?|toml|ini|cfg|conf|config|xml|plist|tf|hcl)$", re.I)


def pending_change(repo: Repo | None, pending: Pending, visible: Callable[[Change], Change]) -> Change:
    change = visible(parse_pending(pending.patch))
    if repo is None:
        return change
    refuse_nested_exclude(repo.path, change)
    files = [file for file in change if _is_edited_data(file)][:MAX_WHOLE_FILES]
    if not (files and pending.command):
        return change
    paths = sorted({path for file in files for path in (file.path, file.old_path)})
    read = {
        file.path: file for file in _within_limit(dict(_hunks_by_path(with_full_context(repo, pending, paths))), files)
    }
    return tuple(read.get(file.path, file) for file in change)


def _is_edited_data(file: FileChange) -> bool:
    is_shown = file.raw and file.role not in ("secret", "lock", "generated")
    return bool(is_shown and file.status in ("modified", "renamed") and _DATA_FILE.search(file.path))


def _hunks_by_path(patch: str) -> Iterator[tuple[str, str]]:
    for section in f"\n{patch}".split("\ndiff --git ")[1:]:
        head, _, hunks = section.partition("\n@@")
        yield parse(f"diff --git {head}")[0].path, f"@@{hunks}"


def _within_limit(wholes: dict[str, str], files: list[FileChange]) -> Iterator[FileChange]:
    """Shares the limit evenly. A file over its share keeps its start, which names the columns, and then its changes."""
    room = MAX_WHOLE_CHARS
    waiting = sorted((file for file in files if file.path in wholes), key=lambda file: len(wholes[file.path]))
    for done, file in enumerate(waiting):
        whole, share = wholes[file.path], room // (len(waiting) - done)
        room -= min(len(whole), share)
        if len(whole) > share:
            changes = re.sub(
                r"(?m)^@@[-+0-9, ]+@@", "", f"{file.raw}\n{file.raw_essentials}" if file.uncut else file.raw
            )
            # The secrets in the rest of its patch cannot be found, so that is never shown.
            yield replace(file, whole=whole[:share].rpartition("\n")[0] + "\n" + changes, full="")
        else:
            yield replace(file, whole=whole)
