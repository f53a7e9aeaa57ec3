"""Finds the few lines that do something else, in a change that replaces the same words over and over."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from commitwright.changes.diff import FileChange
from commitwright.patterns import lazy_regex

_RUN = lazy_regex(r"(?m)^(?=[-+])((?:-.*\n)*)((?:\+.*\n)*)")
_TOKEN = lazy_regex(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|\S")
_SAMPLED_LINES, _SAMPLED_CHARS = 100, 300
_MIN_LINES, _MIN_REPEATS = 30, 5
_MAX_UNLIKE_SHARE = 0.2
_MAX_REDACTED_CHARS = 1_000_000  # more would hold up a suggestion


def unlike_lines(files: Sequence[FileChange]) -> Iterator[tuple[FileChange, str]]:
    """Each file that has such lines, with them. There are none unless the change is nearly all replacements."""
    patches = {file: file.full or file.raw for file in files if file.status in ("modified", "renamed")}
    if not (replaced := _replaced_words(list(patches.values()))):
        return
    # A formatter breaks lines anew when a name's length changes.
    ignored = re.compile("|".join([*map(re.escape, sorted(replaced, key=len, reverse=True)), r"[\s,]+"]))
    hunks = {file: re.split(r"\n(?=@@)", patch) for file, patch in patches.items()}
    counts = {hunk: len(_unlike(hunk, ignored)) for own in hunks.values() for hunk in own}
    unlike = sum(counts[hunk] for own in hunks.values() for hunk in own)
    if unlike > _MAX_UNLIKE_SHARE * sum(file.additions + file.deletions for file in patches):
        return
    room = _MAX_REDACTED_CHARS
    for file, own in hunks.items():
        # Whole hunks are redacted, since a line alone may not show that it holds a secret.
        patch = "\n".join(hunk for hunk in own if counts[hunk])
        if 0 < len(patch) <= room:
            room -= len(patch)
            if lines := _unlike(replace(file, raw=patch).hunks, ignored):
                yield file, "\n".join(lines)


def _runs(patch: str) -> Iterator[tuple[list[str], list[str]]]:
    """The removed and the added lines of each run of edits."""
    for removed, added in _RUN.findall(f"{patch}\n"):
        yield removed.split("\n")[:-1], added.split("\n")[:-1]


def _replaced_words(patches: Sequence[str]) -> set[str]:
    """Both sides of the replacements that recur in a sample of the lines."""
    pairs = [
        pair
        for patch in patches
        for old, new in _runs(patch)
        if len(old) == len(new)
        for pair in zip(old, new, strict=True)
    ]
    if len(pairs) < _MIN_LINES:
        return set()
    counts = Counter[tuple[str, str]]()
    for pair in pairs[:: len(pairs) // _SAMPLED_LINES + 1]:
        old, new = (_TOKEN.findall(line[1:_SAMPLED_CHARS]) for line in pair)
        steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
        counts.update({("".join(old[a:b]), "".join(new[c:d])) for step, a, b, c, d in steps if step != "equal"})
    return {side for swap, count in counts.items() if count >= _MIN_REPEATS for side in swap if side}


def _unlike(patch: str, ignored: re.Pattern[str]) -> list[str]:
    """The edited lines that have no counterpart, once the `ignored` text is taken out of both sides."""
    found = []
    for old, new in _runs(patch):
        before, after = ([ignored.sub("", line[1:]) for line in lines] for lines in (old, new))
        if "".join(before) != "".join(after):
            shared = {"", *set(before).intersection(after)}
            found += [line for line, rest in zip(old + new, before + after, strict=True) if rest not in shared]
    return found
