"""Subjects from small rewrites: versions, links, spelling, and one name put for another."""

from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher

from commitwright.changes import facts
from commitwright.systems.draft.quoting import quotable
from commitwright.systems.draft.view import IDENTIFIER, Proposal, View


def propose(view: View) -> Iterator[Proposal]:
    yield from _versions(view)
    files = view.core[:6]
    swaps = [(tuple(old), tuple(new), file) for file in files for old, new in facts.replacements(file)]
    if not swaps:
        return
    # A subject about one kind of edit is offered only if the change holds no other.
    alone = view.whole and len(files) == len(view.core) and all(len(file.added) == len(file.removed) for file in files)
    where = f"{view.area} docs" if view.main.role == "docs" and view.area.lower() != "readme" else view.area
    plural = "s" * (len({swap[:2] for swap in swaps}) > 1)
    prose = view.main.role in ("docs", "changelog") or all(facts.comments(file.added) for file in files)
    if alone and all(old and new and old[0].startswith("http") and new[0].startswith("http") for old, new, _ in swaps):
        yield Proposal(f"update link{plural}", "links")
        yield Proposal(f"update link{plural} in {where}", "links")
    elif alone and prose and all(_is_respelling(old, new) for old, new, _ in swaps):
        yield Proposal(f"fix typo{plural}", "typo")
        yield Proposal(f"fix typo{plural} in {where}", "typo")
    elif alone and view.main.role == "docs":
        yield Proposal(f"update wording in {where}", "wording")
    names = Counter(
        (old[0], new[0])
        for old, new, _ in swaps
        if len(old) == len(new) == 1
        and IDENTIFIER.fullmatch(old[0])
        and IDENTIFIER.fullmatch(new[0])
        and len(old[0] + new[0]) > 5
        and quotable(view, f"{old[0]} {new[0]}")
    )
    for (before, after), _ in names.most_common(2):
        if after in view.defined and before in view.lost(facts.definitions, view.core):
            yield Proposal(f"rename {view.code(before)} to {view.code(after)}", "renamed")
        else:
            yield Proposal(f"use {view.code(after)} instead of {view.code(before)}", "replaced")


def _versions(view: View) -> Iterator[Proposal]:
    files = view.having("build", "ci", "config") + [
        file for file in view.having("source") if "version" in file.hunks.lower()
    ]
    before = facts.versions(line for file in files for line in file.removed)
    after = facts.versions(line for file in files for line in file.added)
    moved = {name: version for name, version in after.items() if before.get(name, version) != version}
    declared = " ".join(line for file in files if file.role in ("build", "ci") for line in file.added)
    packages = {
        name: version for name, version in moved.items() if name in declared and name.strip("_").lower() != "version"
    }
    for name, version in moved.items():
        if name.strip("_").lower() == "version":
            yield Proposal(f"set version to {version}", "own version")
    for name, version in list(packages.items())[:3]:
        yield Proposal(f"update {name} to {version}", "version")
    if len(packages) > 2 and view.having("build"):
        yield Proposal("update dependencies", "versions")


def _is_respelling(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    before, after = "".join(old), "".join(new)
    return before.isalpha() and after.isalpha() and SequenceMatcher(None, before.lower(), after.lower()).ratio() >= 0.75
