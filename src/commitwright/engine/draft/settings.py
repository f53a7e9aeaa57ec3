"""Subjects for settings, build files and CI workflows. They name keys, and never a key's value."""

import re
from collections.abc import Iterator

from commitwright.engine.draft.definitions import indent_of
from commitwright.engine.draft.edits import KEY, Edit
from commitwright.engine.draft.outline import Outline, Subject, label, listed, placed
from commitwright.patterns import lazy_regex

_MAX_NAMED = 2
_JOB_INDENT = 2
_NUMBER = r"\d[\d_]{0,15}(?:\.\d+)?"
_STEP_KEYS = ("name", "run", "uses")
_TRIGGERS = ("push", "pull_request", "schedule", "workflow_dispatch", "workflow_call", "merge_group")
_VAGUE_KEYS = ("args", "with", "id", "if", "env", "name", "files", "options", "run", "entry")
_PLAIN_KEY = r"[a-z]{1,8}"
_COMMAND = lazy_regex(r'^[-+].*": ".*(?:npm run | && | --\w)', re.M)


def settings(outline: Outline) -> Iterator[Subject]:
    edits = [edit for edit in outline.edits if edit.swaps]
    if outline.form != "settings" or not edits or any(file.status != "modified" for file in outline.main_files):
        return
    if len(outline.main_files) == 1 and re.search(r"(?:^|/)\.\w+ignore$", edits[0].file.path):
        yield from _ignored(outline, edits)
        return
    before, after = _outermost_keys(edits, "old"), _outermost_keys(edits, "new")
    changed = [key for key in after if key in before and before[key] != after[key]]
    added, removed = [key for key in after if key not in before], [key for key in before if key not in after]
    if not all(map(outline.quotable, [*before, *after])):
        return
    if outline.main_files[0].role == "ci":
        yield from _workflow(outline, edits, added, removed)
        has_step = any(re.match(r"\s*- (?:name|uses|run):", line) for edit in edits for line in edit.old + edit.new)
        if has_step or set(_STEP_KEYS) & {*changed, *added, *removed}:
            return
    keyed = all(_outermost_keys([edit], "old") or _outermost_keys([edit], "new") for edit in edits)
    one_sided = not (any(edit.old for edit in edits) and any(edit.new for edit in edits))
    telling = not set(_VAGUE_KEYS) & {*before, *after}
    sure, parents = outline.focused and keyed and telling, {edit.place for edit in edits}
    # In package.json, the line that opens the scripts is often above the hunk.
    runs = all(edit.file.path.endswith("package.json") and _COMMAND.search(edit.file.hunks) for edit in edits)
    noun = " script" if parents == {"scripts"} or (runs and parents == {""} and not changed[1:]) else ""
    where, parent = outline.where(edits), edits[0].place
    if len(parents) > 1 or parent in ("name", "with") or not outline.quotable(parent):
        parent = ""

    def named(keys: list[str]) -> str:
        shown = noun or " setting" * (not where)
        if parent and not noun and len(keys) == 1 and re.fullmatch(_PLAIN_KEY, keys[0]):
            keys = [f"{parent}.{keys[0]}"]  # one plain word says little by itself
        return listed(map(outline.code, keys)) + shown + "s" * bool(shown and len(keys) > 1)

    if len(changed) == 1 and telling and not (added or removed):
        verb = verb_for_value(before[changed[0]], after[changed[0]])
        yield from placed(f"{verb or 'update'} {named(changed)}", where * (not noun), sure and bool(verb or noun))
    elif 0 < len(added) <= _MAX_NAMED and one_sided:
        values = {after[key].lower() for key in added}
        verb = "set" if where and not noun else "add"
        verb = "enable" if values == {"true"} else "disable" if values == {"false"} else verb
        yield from placed(f"{verb} {named(added)}", "" if noun else where, sure)
    elif 0 < len(removed) <= _MAX_NAMED and one_sided:
        yield from placed(f"remove {named(removed)}", outline.where(edits, "from"), sure)
    elif len(added) == len(removed) == 1 and not changed and all(edit.old and edit.new for edit in edits):
        yield from placed(f"replace {named(removed)} with {named(added)}", where, sure)
    elif 0 < len(keys := [*changed, *added, *removed]) <= _MAX_NAMED and telling and keyed:
        yield from placed(f"update {named(keys)}", where)
    if parent:
        verb = "update" if outline.size > 1 else "remove an entry from" if edits[0].old else "add an entry to"
        yield from placed(f"{verb} {outline.code(parent)}", where)


def verb_for_value(old: str, new: str) -> str:
    """How a flag or a number changed. Empty for any other value."""
    if {old.lower(), new.lower()} == {"true", "false"}:
        return "enable" if new.lower() == "true" else "disable"
    if re.fullmatch(_NUMBER, old) and re.fullmatch(_NUMBER, new):
        before, after = ([int(part.replace("_", "")) for part in value.split(".")] for value in (old, new))
        if len(before) == len(after) == 1 and before != after:
            return "increase" if after > before else "decrease"
    return ""


def _outermost_keys(edits: list[Edit], side: str) -> dict[str, str]:
    """Each with its value. A new table of a TOML file stands for the keys in it."""
    found: dict[str, str] = {}
    for edit in edits:
        depth = min(map(indent_of, edit.old + edit.new))
        lines = getattr(edit, side)
        for line in lines:
            if table := re.fullmatch(r"\[+([\w.-]+)\]+", line):
                found[table[1]] = ""
                break
            if line.lstrip().startswith("- ") and indent_of(line) == depth:  # the keys below belong to this item
                break
            key = KEY.match(line) if indent_of(line) == depth else None
            if key and key[1] in ("env", "with") and not key[2] and line != lines[-1]:
                depth = indent_of(lines[lines.index(line) + 1])
            elif key:
                found[key[1]] = key[2]
    return found


def _ignored(outline: Outline, edits: list[Edit]) -> Iterator[Subject]:
    old, new = ([line for edit in edits for line in getattr(edit, side)] for side in ("old", "new"))
    patterns = old or new
    if not (old and new) and len(patterns) <= _MAX_NAMED and not any(line.startswith("!") for line in patterns):
        text = f"{'ignore' if new else 'stop ignoring'} {listed(map(outline.code, patterns))}"
        yield Subject(text + outline.where(edits).removesuffix(" in .gitignore"), outline.focused)
    yield Subject(f"update {label(edits[0].file)}", outline.focused)


def _workflow(outline: Outline, edits: list[Edit], added: list[str], removed: list[str]) -> Iterator[Subject]:
    workflow = label(edits[0].file)
    for verb, preposition, keys, side, other in (
        ("add", "to", added, "new", "old"),
        ("remove", "from", removed, "old", "new"),
    ):
        lines, where = [line for edit in edits for line in getattr(edit, side)], outline.where(edits, preposition)
        alone = not any(getattr(edit, other) for edit in edits)
        jobs = [key for key in keys if f"{' ' * _JOB_INDENT}{key}:" in lines]
        if 0 < len(jobs) <= _MAX_NAMED and any("runs-on:" in line for line in lines):
            text = f"{verb} {listed(map(outline.code, jobs))} job{'s' * (len(jobs) > 1)}"
            yield from placed(text, where, outline.focused and alone)
        elif keys and alone and all(key in _TRIGGERS for key in keys):
            text = f"{verb} {listed(map(outline.code, keys))} trigger{'s' * (len(keys) > 1)}"
            yield from placed(text, where, outline.focused)
    if all(edit.place in ("matrix", "include", "exclude") for edit in edits):
        yield Subject(f"update the matrix of the {workflow}", outline.focused)
