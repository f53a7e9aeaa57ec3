"""Subjects from the functions, types and options that a change adds, removes, moves or renames."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from commitwright.changes.words import words
from commitwright.engine.draft.definitions import definition, indent_of
from commitwright.engine.draft.edits import COMMENT, Edit
from commitwright.engine.draft.outline import IDENTIFIER, Outline, Subject, is_most, label, listed, placed, purpose
from commitwright.engine.draft.phrases import is_keyword
from commitwright.patterns import lazy_regex

_MAX_NAMED = 2
_MIN_TELLING_SHARE = 0.15
"""Of the edited lines, for new definitions to stand for a change."""
_MAX_OTHER_TOKENS = 4
"""For each replaced name, in a change that is about names."""
_MIN_NAME_CHARS = 3
_MIN_BODY_LINES = 4
_OPTION = r"\s+(?:readonly )?(\w+)\??: "
_TRAIT = lazy_regex(r"impl(?:<.*?>)? (?:\w+::)*(?P<trait>\w+(?:<.*>)?) for (?P<type>\w+|\(.*\))")
_DEPRECATION = lazy_regex(r"@deprecated|DeprecationWarning|#\[deprecated|// Deprecated:|\.\. deprecated::", re.I)


class _Defined(NamedTuple):
    name: str
    kind: str
    lines: list[str]
    edit: Edit

    @property
    def owner(self) -> str:
        """The type or function that it is a member of."""
        above = self.edit.new[: self.edit.new.index(self.lines[0])]
        outer = (found for found in map(definition, reversed(above)) if found)
        return next((found.name for found in outer if found.indent < indent_of(self.lines[0])), self.edit.place)

    @property
    def is_public(self) -> bool:
        first = self.lines[0].lstrip()
        if self.edit.file.path.endswith((".js", ".ts", ".mjs", ".tsx", ".jsx")) and first == self.lines[0]:
            return first.startswith("export")
        if self.edit.file.path.endswith(".go"):
            return self.name[0].isupper()
        return not self.name.startswith("_") and not first.startswith(("static", "private", "fn "))


def replaced(outline: Outline) -> Iterator[Subject]:
    """One name that gave way to another."""
    pairs = [
        swap
        for swap in outline.swaps
        if len(swap.old) == len(swap.new) == 1
        and all(IDENTIFIER.fullmatch(name) and not is_keyword(name) for name in swap.old + swap.new)
        and (swap.edit.form == "code" or swap.before.count("`") % 2 or "_" in swap.old[0])
    ]
    counts = Counter(swap.old + swap.new for swap in pairs)
    if not counts or outline.form == "settings":
        return
    (old, new), count = counts.most_common(1)[0]
    edits = [swap.edit for swap in pairs if swap.old + swap.new == (old, new)]
    rest = sum(len(swap.old + swap.new) for swap in outline.swaps if swap not in pairs)
    if rest > _MAX_OTHER_TOKENS * len(pairs) or not outline.quotable(f"{old} {new}"):
        return
    if counts[new, old] or min(len(old), len(new)) == 1:  # they trade places, or may be letters of a pattern
        return
    if outline.form == "code" and all(swap.in_string for swap in pairs if swap.old + swap.new == (old, new)):
        return
    sure = outline.focused and is_most(count, len(outline.swaps))
    declares = r"\b(?:def|class|function|func|fn|const|let|var|type|interface|struct|enum|define) +{0}\b|^\s*{0} *:?= "
    renames = any(
        re.search(declares.format(re.escape(old)), line) or ((found := definition(line)) and found.name == old)
        for edit in edits
        for line in edit.old
    )
    before, after = outline.code(old), outline.code(new)
    if renames and outline.form == "code":
        others = "" if is_most(count, len(pairs)) else ", among other names"
        yield Subject(f"rename {before} to {after}{others}", sure, intent=_intent(outline, "refactor"))
    elif 2 * count >= len(pairs) or count >= _MAX_OTHER_TOKENS:
        yield from placed(
            f"replace {before} with {after}", outline.where(edits), sure and len(old + new) > 2 * _MIN_NAME_CHARS
        )


def new_option(outline: Outline) -> Iterator[Subject]:
    """A new property of a type of options, or one that a new section of the documents is named after."""
    if outline.area != "source":
        return
    titles = {
        heading.title.strip("`").rpartition(".")[2]: heading.title.strip("`")
        for edit in outline.all_edits
        for heading in edit.new_headings
    }
    old = "\n".join(line for edit in outline.all_edits for line in edit.removed)
    found = {
        option[1]: edit
        for edit in outline.edits
        if not any(map(definition, edit.new))
        for line in edit.new
        if (option := re.match(_OPTION, line)) and option[1] not in old
        if option[1] in titles or ("?:" in line and re.search(r"(?:Options|Config)$", edit.place))
    }
    documented = [name for name in found if name in titles]
    in_documents = "\n".join(line for edit in outline.all_edits if edit.form == "prose" for line in edit.new)
    names = documented or [name for name in found if name in in_documents]
    if 0 < len(names) <= _MAX_NAMED:
        text = listed(outline.code(titles.get(name, name)) for name in names)
        yield Subject(f"add {text} option{'s' * (len(names) > 1)}", True, intent="feat")
    elif len(found) == 1:
        yield Subject(f"add {outline.code(next(iter(found)))} option")


def implemented(outline: Outline) -> Iterator[Subject]:
    """A trait that a type of Rust now has."""
    old, new = (
        [found for edit in outline.edits for line in getattr(edit, side) if (found := _TRAIT.match(line))]
        for side in ("old", "new")
    )
    new = [found for found in new if found[0] not in {other[0] for other in old}]
    types, traits = ({found[part]: None for found in new} for part in ("type", "trait"))
    edits = [edit for edit in outline.edits if any(map(_TRAIT.match, edit.new))]
    size = sum(edit.size for edit in edits if edit.file.status == "modified")
    if min(len(traits), len(types)) == 1 and len(new) <= _MAX_NAMED + 1 and 2 * size >= outline.size:
        text = f"implement {listed(map(outline.code, traits))} for {listed(map(outline.code, types))}"
        yield Subject(text, outline.focused and not old and is_most(size, outline.size))


def deprecated(outline: Outline) -> Iterator[Subject]:
    edits = [edit for edit in outline.all_edits if edit.file.role == "source"]
    if any(_DEPRECATION.search(line) for edit in edits for line in edit.removed):
        return
    names = []
    for edit in edits:
        lines = [*edit.added, *edit.below]
        for number, line in enumerate(edit.added):
            if _DEPRECATION.search(line) and "Warning" not in line:
                below = next((text for text in lines[number + 1 :] if not COMMENT.match(text)), "")
                if found := definition(below):
                    names.append(found.name)
                elif option := re.match(_OPTION, below):
                    names.append(option[1])
    if 0 < len(names := list(dict.fromkeys(names))) <= _MAX_NAMED:
        yield Subject(f"deprecate {listed(map(outline.code, names))}", outline.size <= 10 * len(names))


def definitions(outline: Outline) -> Iterator[Subject]:
    if outline.form != "code" or outline.area == "test":
        return
    before, after = _defined(outline.edits, "old"), _defined(outline.edits, "new")
    # An overload, or a second implementation, has a name that the unchanged lines define too.
    nearby = (line for file in {edit.file for edit in outline.edits} for line in file.lines(" "))
    existing = {found.name for found in map(definition, set(nearby)) if found}
    added, removed = (
        [item for item in _outermost(_only(one, other)) if item.name not in existing]
        for one, other in ((after, before), (before, after))
    )
    if len(added) == len(removed) == 1 and _is_renamed(removed[0], added[0]):
        yield Subject(f"rename {_listed(outline, removed)} to {_listed(outline, added)}")
        return
    homes = {item.name: item.edit.file.path for item in before}
    stayed = {item.name for item in after if homes.get(item.name) == item.edit.file.path}
    moved = _outermost([item for item in after if item.name in homes and item.name not in stayed])
    if moved and len({item.edit.file.path for item in moved}) == 1 and is_most(2 * _lines(moved), outline.size):
        what = (
            _listed(outline, moved) if len(moved) <= _MAX_NAMED else f"{outline.code(moved[0].name)} and related code"
        )
        home, earlier = moved[0].edit.file, homes[moved[0].name]
        text = f"move {what} to {home.path if earlier.endswith(label(home)) else label(home)}"
        yield Subject(text, outline.focused and not removed, intent=_intent(outline, "refactor"))
    new_files = [file for file in outline.main_files if file.status == "added"]
    added = [item for item in added if not any(_is_renamed(old, item) for old in removed)]
    # A new script, example or benchmark is known by its file's name.
    if added and len(new_files) <= _MAX_NAMED and not any(map(purpose, new_files)):
        yield from _added(outline, added, replaces=bool(removed))
    if removed and 2 * _lines(removed) >= outline.size:
        sure = outline.focused and not added and len(removed) <= _MAX_NAMED
        text = f"remove {_listed(outline, removed[:_MAX_NAMED])}"
        yield from placed(text, outline.where((item.edit for item in removed), "from"), sure)


def _added(outline: Outline, added: list[_Defined], replaces: bool) -> Iterator[Subject]:
    names = {item.name for item in added}
    own = {line for item in added for line in item.lines}
    callers = [
        edit
        for edit in outline.edits
        if edit.place and any(names.intersection(IDENTIFIER.findall(line)) for line in edit.new if line not in own)
    ]
    old = {line.strip() for edit in outline.edits for line in edit.old}
    body = [line.strip() for item in added for line in item.lines[1:] if IDENTIFIER.search(line)]
    if (
        callers
        and not replaces
        and len(body) > 1
        and 2 * sum(line in old for line in body) > len(body)
        and len(added) <= _MAX_NAMED
    ):
        sure = outline.focused and 3 * _lines(added) >= outline.size
        yield from placed(
            f"extract {_listed(outline, added)}",
            outline.where(callers, "from"),
            sure,
            intent=_intent(outline, "refactor"),
        )
    if _lines(added) < _MIN_TELLING_SHARE * outline.size:
        return
    public = [item for item in added if item.is_public]
    chosen = (public or added)[:_MAX_NAMED]
    if callers:
        used = [
            item for item in added if any(item.name in line for edit in callers for line in edit.new if line not in own)
        ]
        text = f"add {outline.code(used[0].name)}"
        yield Subject(f"{text} and use it in {outline.code(callers[0].place)}")
    if 3 * _lines(added) < outline.size:
        return
    sure = outline.focused and 0 < len(public) <= _MAX_NAMED and is_most(_lines(added), outline.size) and not callers
    sure = sure and chosen[0].kind != "constant" and 2 * _lines(public) >= _lines(added)
    owners = {item.owner for item in chosen}
    where = f" to {outline.code(chosen[0].owner)}" if len(owners) == 1 and "" not in owners else ""
    if not where and len(words(chosen[0].name)) < _MAX_NAMED:  # a single word would not read as a name
        where = f" to {label(chosen[0].edit.file)}"
    yield from placed(
        f"add {_listed(outline, chosen)}", where, sure and not replaces, intent=_intent(outline, "feat" if sure else "")
    )
    yield Subject(f"add {_listed(outline, chosen[:1])}")


def _intent(outline: Outline, intent: str) -> str:
    """Outside the source, the kind of file decides the type."""
    return intent if outline.area == "source" else ""


def _is_renamed(old: _Defined, new: _Defined) -> bool:
    before, after = ({line.strip() for line in item.lines[1:]} for item in (old, new))
    in_place = old.edit is new.edit and abs(len(old.lines) - len(new.lines)) <= 1
    is_alike = is_most(len(before & after), max(len(before), len(after), _MIN_BODY_LINES))
    return old.kind == new.kind != "constant" and (in_place or is_alike)


def _defined(edits: list[Edit], side: str) -> list[_Defined]:
    """Each definition with those of its lines that the edit holds."""
    found = []
    for edit in edits:
        lines, end = getattr(edit, side), 0
        for start, line in enumerate(lines):
            if not (item := definition(line)) or item.kind == "impl" or not re.search(r"\w", item.name):
                continue
            outside = (
                n
                for n in range(start + 1, len(lines))
                if indent_of(lines[n]) <= item.indent and re.match(r"\s*[\w@]", lines[n])
            )
            nested, stop = start < end, next(outside, len(lines))
            end = max(end, stop)
            found.append(_Defined(item.name, "nested" if nested else item.kind, lines[start:stop], edit))
    return found


def _only(found: list[_Defined], others: list[_Defined]) -> list[_Defined]:
    known = {item.name for item in others}
    return [item for item in found if item.name not in known]


def _outermost(found: list[_Defined]) -> list[_Defined]:
    """The longest first. Constants count only if nothing else is defined."""
    distinct = {item.name: item for item in found if item.kind != "nested"}.values()
    chosen = [item for item in distinct if item.kind != "constant"] or distinct
    return sorted(chosen, key=lambda item: -len(item.lines))


def _lines(found: list[_Defined]) -> int:
    return sum(len(item.lines) for item in found)


def _listed(outline: Outline, found: list[_Defined]) -> str:
    return listed(outline.code(item.name) for item in found)
