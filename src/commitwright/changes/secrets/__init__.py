"""Finds credentials in text and puts masks in their place. The lines stay, so a redacted patch still parses."""

import re
import zlib
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

from commitwright.changes.secrets import formats
from commitwright.changes.secrets.files import is_translation, syntax_of
from commitwright.changes.secrets.names import has_hint
from commitwright.changes.secrets.values import Span, is_wordlike
from commitwright.patterns import lazy_regex

MASK = "REDACTED"
"""The word in every mask, such as [REDACTED] and [REDACTED:48213]."""

_MASK_NUMBERS = 90_000
_MASKED = lazy_regex(rf"\[{MASK}(?::\d+)?\]")
_HUNK_HEADING = lazy_regex(r"^@@(?:[-+0-9, ]+@@)?", re.M)
_PATCH_LINE = lazy_regex(r"^(?:(?P<heading>@@[-+0-9, ]+@@ )|.)(?P<text>.*)", re.M)
_MAX_REPEATED_VALUES = 50
_CACHED_PATCHES = 64


def redact(text: str) -> str:
    """For prose, such as a message or a hint."""
    spans = [*_secrets(text, ""), *formats.random_words(text)]
    return _masked(text, spans, (f"[{MASK}:{number}]" if number > 1 else f"[{MASK}]" for number in count(1)))


def redact_patch(hunks: str, path: str, whole: str = "") -> str:
    """`whole` is the same patch with all of the file as its context, where that is known.

    Masks are numbered from a start that the path gives, so they differ between files and reveal nothing.
    """
    secrets = _in_patch(hunks, path, whole)
    random_words = (span for side in _sides(hunks) for span in formats.random_words(side))
    first = zlib.crc32(path.encode(errors="replace")) % _MASK_NUMBERS
    masks = (f"[{MASK}:{number}]" for number in count(first))
    return _masked(hunks, [*secrets, *_repeats(hunks, secrets), *random_words], masks)


def adds_secret(hunks: str, path: str, whole: str = "") -> bool:
    """Whether an added line has a credential that the file did not have. A mere hash or random word does not count."""
    found = {(hunks[hunks.rfind("\n", 0, start) + 1], hunks[start:end]) for start, end in _in_patch(hunks, path, whole)}
    return bool({value for sign, value in found if sign == "+"} - {value for sign, value in found if sign != "+"})


@lru_cache(maxsize=_CACHED_PATCHES)  # the warning and the redaction search the same patches
def _in_patch(hunks: str, path: str, whole: str = "") -> frozenset[Span]:
    secrets = frozenset(span for side in _sides(hunks) for span in _secrets(side, path))
    return secrets.union(_carried_over(whole, _in_patch(whole, path), hunks)) if whole else secrets


def _carried_over(whole: str, secrets: Iterable[Span], hunks: str) -> Iterator[Span]:
    """The secrets of `whole`, at the places where `hunks` has the same lines."""
    starts = [0, *(line_break.end() for line_break in re.finditer("\n", whole))]
    lines = [line[1:].rstrip() for line in whole.split("\n")]
    columns = defaultdict[str, set[Span]](set)
    for start, end in secrets:
        number = bisect_right(starts, start) - 1
        columns[lines[number]].add((start - starts[number] - 1, end - starts[number] - 1))
    for line in _PATCH_LINE.finditer(hunks):
        text, offset = line["text"].rstrip(), line.start("text")
        # A hunk's heading quotes the start of an earlier line.
        sources = [known for known in columns if known.startswith(text)] if line["heading"] and text else [text]
        spans = {span for source in sources for span in columns.get(source, ())}
        yield from ((offset + start, offset + min(end, len(text))) for start, end in spans if 0 <= start < len(text))


def _secrets(text: str, path: str) -> Iterator[Span]:
    yield from formats.credentials(text)
    if has_hint(text) or "data" in text.lower():
        from commitwright.changes.secrets import bindings, tables  # compiling their patterns takes a few milliseconds

        named = bindings.named_values(text, syntax_of(path))
        has_captions = is_translation(path)
        yield from ((start, end) for start, end in named if not (has_captions and _is_caption(text[start:end])))
        yield from tables.secret_cells(text, path)


def _is_caption(value: str) -> bool:
    """Among translations, "Passwort" and "Mot de passe" are what `password` is called."""
    return is_wordlike(value) and not (value.isascii() and value == value.lower() and " " not in value)


def _sides(hunks: str) -> list[str]:
    """The file before and after the change, with each character at the offset that it has in the patch.

    Signs become spaces and the other side's lines become line breaks. A NUL marks the gap before a hunk.
    """
    text = _HUNK_HEADING.sub(lambda heading: "\0" + "\n" * (len(heading[0]) - 1), hunks)
    lines = text.split("\n")
    signs = [sign for sign in "-+" if f"\n{sign}" in f"\n{text}"] or ["+"]
    return [
        "\n".join(
            f" {line[1:]}" if line[:1] == sign else "\n" * len(line) if line[:1] in "+-\\" else line for line in lines
        )
        for sign in signs
    ]


def _repeats(text: str, secrets: Iterable[Span]) -> Iterator[Span]:
    """Other places where a secret stands. One that is an ordinary word is not looked for, since code may use it too."""
    values = sorted({text[start:end] for start, end in secrets if not is_wordlike(text[start:end])})
    for value in values[:_MAX_REPEATED_VALUES]:
        yield from (found.span() for found in re.finditer(rf"(?<!\w)(?<=.){re.escape(value)}(?!\w)", text))


def _masked(text: str, spans: list[Span], masks: Iterator[str]) -> str:
    """Equal values get one mask, and different values different ones, so that a changed secret is still a change."""
    merged: list[list[int]] = []
    masked = {place for found in _MASKED.finditer(text) for place in range(*found.span())} if spans else set()
    for start, end in sorted(span for span in spans if not masked.issuperset(range(*span))):
        if merged and start <= merged[-1][1]:
            merged[-1][1] = max(merged[-1][1], end)
        else:
            merged.append([start, end])
    unused = (mask for mask in masks if mask not in text)
    assigned: dict[str, str] = {}
    parts, done = [], 0
    for start, end in merged:
        if (value := text[start:end]) not in assigned:
            assigned[value] = next(unused)
        parts += [text[done:start], assigned[value]]
        done = end
    return "".join([*parts, text[done:]])
