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
_NO_PROGRAM = r"\.(?:s?css|less|html)$|Dockerfile"


def reformatted(outline: Outline) -> Iterator[Subject]:
    """The same tokens. It is never sure, since an indentation or a comma can change what code does."""
    edits = outline.edits
    if outline.form == "code" and any(edit.old != edit.new for edit in edits) and outline.size <= _SMALL_LINES:
        is_indented = all(list(map(str.strip, edit.old)) == list(map(str.strip, edit.new)) for edit in edits)
        if not outline.swaps:
            yield from placed("change indentation" if is_indented else "reformat code", outline.where(edits))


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
        phrase = describe(edit) if edit.form == "code" else None
        if phrase and all(map(outline.quotable, phrase.names)) and not _only_moves(phrase, edit, edits):
            described[phrase].append(edit)
    for phrase, found in sorted(described.items(), key=lambda item: -_size(item[1])):
        # A helper's small edit is seldom the point of a change to tests.
        if 3 * _size(found) >= _size(edits) and (phrase.exact or outline.area != "test"):
            sure = outline.focused and phrase.exact and is_most(_size(found), _size(edits))
            where = "" if found[0].place in phrase.names else outline.where(found)
            yield from placed(phrase.wording.format(*map(outline.code, phrase.names)), where, sure)


def _only_moves(phrase: Phrase, edit: Edit, edits: list[Edit]) -> bool:
    """Whether a check or a call that seems to be new, or gone, is on the other side of another edit."""
    if phrase.wording.startswith("remove the"):
        return any(phrase.names[0] in line for other in edits for line in other.new)
    return not edit.old and any(edit.new[0].strip() in map(str.strip, other.old) for other in edits)


def edited_functions(outline: Outline) -> Iterator[Subject]:
    """For when no rule knows what the edits do: a name that they bring or drop, and the functions they are in."""
    if outline.form != "code" or not outline.edits:
        return
    added, removed = (sum(len(getattr(edit, side)) for edit in outline.edits) for side in ("new", "old"))
    first_places = outline.places[:_MAX_NAMED]
    in_places = 2 * _size([edit for edit in outline.edits if edit.place in first_places]) >= outline.size
    places = listed(map(outline.code, first_places)) if in_places else ""
    if outline.size <= _SMALL_LINES and not re.search(_NO_PROGRAM, outline.main_files[0].path):
        gained, lost = _only_on(outline, "new", "old"), _only_on(outline, "old", "new")
        new, old = next(iter(gained), ""), next(iter(lost), "")
        pairs = ((swap.new[0], swap.old[0]) for swap in outline.swaps if len(swap.old) == len(swap.new) == 1)
        if swapped := next(((one, other) for one, other in pairs if one in gained and other in lost), None):
            text = "use {} instead of {}".format(*map(outline.code, swapped))
            yield from placed(text, outline.where(gained[swapped[0]]))
        if len(words(old)) > 1 and removed >= added and not new and (where := outline.where(lost[old])):
            yield Subject(f"stop using {outline.code(old)}{where}")
        if new and outline.area != "test" and removed <= 2 * added and (where := outline.where(gained[new])):
            yield Subject(f"use {outline.code(new)}{where}")
    # New tests show that behaviour changed.
    is_tested = any(file.role == "test" and file.additions > file.deletions for file in outline.change)
    shrinks = 2 * removed > 3 * added and removed - added > _MAX_NAMED
    if shrinks and not is_tested and (places or len(outline.main_files) == 1):
        yield Subject(f"simplify {places or label(outline.main_files[0])}")
    if len(outline.edits) == 1 and (phrase := rewritten(outline.edits[0])) and outline.quotable(phrase.names[0]):
        yield from placed(phrase.wording.format(outline.code(phrase.names[0])), outline.where(outline.edits))
    if places:
        yield Subject(f"update {places}")


def _only_on(outline: Outline, side: str, other_side: str) -> dict[str, list[Edit]]:
    """The functions and members that only one side of the edits uses, the most frequent first, with their edits."""
    lines = {edit: list(map(without_strings, getattr(edit, side))) for edit in outline.edits}
    text = "\n".join(line for own in lines.values() for line in own)
    others = [line for edit in outline.edits for line in getattr(edit, other_side)]
    others += [line for file in {edit.file for edit in outline.edits} for line in file.lines(" ")]
    known = {
        *IDENTIFIER.findall("\n".join(others)),
        *(found.name for found in map(definition, text.split("\n")) if found),
    }
    members = re.findall(rf"(?:\.|->)({NAME})\b(?! *=[^=])", text)
    counts = Counter(
        name
        for name in (*calls([text]), *members)
        if name not in known and is_name(name) and (outline.size <= _TINY_LINES or len(words(name)) > 1)
    )
    ranked = sorted(counts, key=lambda name: -counts[name] * len(words(name)))[:_TINY_LINES]
    return {
        name: [edit for edit, own in lines.items() if any(name in line for line in own)]
        for name in ranked
        if outline.quotable(name)
    }


def _size(edits: list[Edit]) -> int:
    return sum(edit.size for edit in edits)
