"""Subjects for edits inside functions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from commitwright.changes.words import words
from commitwright.engine.draft.definitions import NAME, definition
from commitwright.engine.draft.edits import Edit
from commitwright.engine.draft.outline import IDENTIFIER, Outline, Subject, is_most, label, listed, placed
from commitwright.engine.draft.phrases import Phrase, calls, describe, is_name, rewritten, without_strings

_SMALL_LINES, _TINY_LINES = 60, 8
_MAX_NAMED = 2
_MIN_REPEATS = 3


def rearranged(outline: Outline) -> Iterator[Subject]:
    """Lines that are all still there, with another indentation or in another order."""
    edits = outline.edits
    old, new = ([line.strip() for edit in edits for line in getattr(edit, side)] for side in ("old", "new"))
    if not old or sorted(old) != sorted(new) or len({edit.file.path for edit in edits}) > 1:
        return
    if all(list(map(str.strip, edit.old)) == list(map(str.strip, edit.new)) for edit in edits):
        if any(edit.old != edit.new for edit in edits):
            yield Subject(f"change indentation{outline.where(edits)}", outline.focused and outline.form != "code")
    else:
        yield Subject(f"reorder {'lines' if outline.form == 'code' else 'entries'}{outline.where(edits)}")


def imports(outline: Outline) -> Iterator[Subject]:
    edits = [edit for edit in outline.all_edits if any(map(str.strip, edit.removed + edit.added))]
    if edits and not outline.edits and all(edit.has_imports for edit in edits) and outline.fully_read:
        verb = "add" if not any(e.removed for e in edits) else "update" if any(e.added for e in edits) else "remove"
        yield from placed(
            f"{verb} imports",
            outline.where(edits, "from" if verb == "remove" else "in"),
            True,
            outline.edited_only(lambda _: True),
        )


def small_edit(outline: Outline) -> Iterator[Subject]:
    """Sure only if nearly every edit is of the one kind that the subject names."""
    if outline.form != "code" or not outline.swaps or outline.size > _SMALL_LINES:
        return
    edits, described = [edit for edit in outline.edits if edit.swaps], defaultdict[Phrase, list[Edit]](list)
    for edit in edits:
        if edit.form == "code" and (phrase := describe(edit)) and all(map(outline.quotable, phrase.names)):
            described[phrase].append(edit)
    for phrase, found in sorted(described.items(), key=lambda item: -_size(item[1])):
        # A helper's small edit is seldom the point of a change to tests.
        if 3 * _size(found) >= _size(edits) and (phrase.exact or outline.area != "test"):
            sure = outline.focused and phrase.exact and is_most(_size(found), _size(edits))
            where = "" if found[0].place in phrase.names else outline.where(found)
            yield from placed(phrase.wording.format(*map(outline.code, phrase.names)), where, sure)


def edited_functions(outline: Outline) -> Iterator[Subject]:
    """For when no rule knows what the edits do: the names that they bring or drop, and the functions they are in."""
    if outline.form != "code" or not outline.edits:
        return
    gained, lost = _only_on(outline, "new", "old"), _only_on(outline, "old", "new")
    added, removed = (sum(len(getattr(edit, side)) for edit in outline.edits) for side in ("new", "old"))
    first_places = outline.places[:_MAX_NAMED]
    in_places = 2 * _size([edit for edit in outline.edits if edit.place in first_places]) >= outline.size
    places = listed(map(outline.code, first_places)) if in_places else ""

    def is_telling(edits: list[Edit]) -> bool:
        """A name stands for a small change, or for one in which it comes up again and again."""
        return outline.size <= _SMALL_LINES or (len(edits) >= _MIN_REPEATS and 4 * _size(edits) >= outline.size)

    new = next((name for name, edits in gained.items() if is_telling(edits)), "")
    old = next((name for name, edits in lost.items() if is_telling(edits) and len(words(name)) > 1), "")
    pairs = ((swap.new[0], swap.old[0]) for swap in outline.swaps if len(swap.old) == len(swap.new) == 1)
    swapped = ((one, other) for one, other in pairs if one in gained and other in lost)
    for one, other in swapped:
        if is_telling(gained[one]):
            yield from placed(f"use {outline.code(one)} instead of {outline.code(other)}", outline.where(gained[one]))
            break
    if old and removed >= added and (not new or removed > 2 * added):
        yield from placed(f"stop using {outline.code(old)}", outline.where(lost[old]))
    if name := _one_line(outline):
        yield Subject(f"{'add' if added else 'remove'} {outline.code(name)}")
    if 2 * removed > 3 * added and removed - added > _MAX_NAMED and (places or len(outline.main_files) == 1):
        yield Subject(f"simplify {places or label(outline.main_files[0])}")
    if new and outline.area != "test" and (where := outline.where(gained[new])):
        yield Subject(f"use {outline.code(new)}{where}")
    largest = max(outline.edits, key=lambda edit: edit.size)
    if outline.size <= _TINY_LINES and (phrase := rewritten(largest)) and outline.quotable(phrase.names[0]):
        yield from placed(phrase.wording.format(outline.code(phrase.names[0])), outline.where([largest]))
    if places:
        yield Subject(f"{'rework' if min(added, removed) > _TINY_LINES * 2 else 'update'} {places}")
    if first_places:
        yield Subject(f"update {outline.code(first_places[0])}" + " and other code" * (len(outline.places) > 1))


def _one_line(outline: Outline) -> str:
    """If the same line is added or removed in several places and nothing else happens, its longest name."""
    lines = {(bool(edit.new), line.strip()) for edit in outline.edits for line in edit.old + edit.new}
    if len(lines) != 1 or outline.size < _MIN_REPEATS or any(edit.old and edit.new for edit in outline.edits):
        return ""
    return max(filter(is_name, IDENTIFIER.findall(without_strings(lines.pop()[1]))), key=len, default="")


def _only_on(outline: Outline, side: str, other_side: str) -> dict[str, list[Edit]]:
    """The functions and members that only one side of the edits uses, the most frequent first, with their edits."""
    lines = {edit: list(map(without_strings, getattr(edit, side))) for edit in outline.edits}
    text = "\n".join(line for own in lines.values() for line in own)
    known = set(IDENTIFIER.findall("\n".join(line for edit in outline.edits for line in getattr(edit, other_side))))
    known.update(found.name for found in map(definition, text.split("\n")) if found)
    known.update(
        IDENTIFIER.findall(
            "\n".join(line for file in {edit.file for edit in outline.edits} for line in file.lines(" "))
        )
    )
    members = re.findall(rf"(?:\.|->)({NAME})\b(?! *=[^=])", text)
    tiny = outline.size <= _TINY_LINES
    counts = Counter(
        name
        for name in (*calls([text]), *members)
        if name not in known and is_name(name) and (tiny or len(words(name)) > 1)
    )
    ranked = sorted(counts, key=lambda name: -counts[name] * len(words(name)))[:_TINY_LINES]
    return {
        name: [edit for edit, own in lines.items() if any(name in line for line in own)]
        for name in ranked
        if outline.quotable(name)
    }


def _size(edits: list[Edit]) -> int:
    return sum(edit.size for edit in edits)
